"""Fill an embedded graph with made-up films, and make the calls that a model would."""

import json
from pathlib import Path
from typing import Any

import movies_tools

CALLS: list[tuple[str, dict[str, Any]]] = [
    ("movies_by_year", {"year": 1999}),
    ("best_reviewed", {"genre": "drama"}),
    (
        "search_nodes",
        {
            "label": "Person",
            "filters": [{"property": "born", "op": "gt", "value": 1980}],
            "order_by": "born DESC",
        },
    ),
    (
        "find_neighbors",
        {"label": "Movie", "match_properties": {"title": "The Salt Orchard"}},
    ),
    # Sloppy, but clear: repaired.
    ("search_nodes", {"label": "movie", "filters": {"released": "2015"}}),
    # Wrong: refused, with what to change.
    ("search_nodes", {"label": "Movie", "filters": {"relased": 2015}}),
    ("create_node", {"label": "Person", "properties": {"name": "Edda Quill"}}),
]


def fill(graph: movies_tools.Graph) -> None:
    data = json.loads(Path(__file__).with_name("data.json").read_bytes())
    graph.setup()
    for label, items in data["nodes"].items():
        graph.bulk_create_nodes(label, items)
    for rel_type, items in data["relationships"].items():
        graph.bulk_create_relationships(rel_type, items)


def main() -> None:
    with movies_tools.connect(":memory:") as graph:
        fill(graph)
        for name, arguments in CALLS:
            print(f"> {name} {json.dumps(arguments)}")
            print(graph.call(name, arguments).text, end="\n\n")

        print("> graph.movies_by_year(year=2021)")
        for movie in graph.movies_by_year(year=2021):
            print(movie.title, "-", movie.genre)


if __name__ == "__main__":
    main()
