"""`vector_search`, for the labels that have a `vector` property."""

from collections.abc import Iterator

from kggen.manifest.graph import Label
from kggen.runtime.tools.vector_search import VectorIndex, VectorSearch
from kggen.tools import ranked, shapes
from kggen.tools.cypher_text import render
from kggen.tools.search_indexes import SearchIndexes
from kggen.tools.tool import Context, Recipe, Statement, Tool

# The smallest limit among common embedding services is about 8,000 tokens.
MAX_QUERY_LENGTH = 8000


def vector_search(context: Context) -> Tool:
    labels, indexes = context.graph.labels, SearchIndexes(context)
    by_label = ranked.searchable(context, indexes, "vector")
    vectors = {
        name: {
            s.property: VectorIndex(
                s.dimensions or 0, s.name, indexes.embedded_names(labels[name], s)
            )
            for s in found
        }
        for name, found in by_label.items()
    }
    covered = {
        name: [_with_meaning(labels[name], key) for key in found]
        for name, found in vectors.items()
    }

    def statements() -> Iterator[Statement]:
        for name, found in vectors.items():
            by_index = render("ranked", "by_vector_index", labels[name])
            yield Statement("nodes", name, "vector search", by_index)
            for key in found:
                scan = render("ranked", "by_vector_scan", labels[name], key)
                yield Statement("nodes", name, f"vector search by scan of {key}", scan)

    query = shapes.TEXT | {"maxLength": MAX_QUERY_LENGTH}
    names = shapes.one_of(dict.fromkeys(key for v in vectors.values() for key in v))
    label, (first, *others) = next(iter(vectors.items()))
    topic = labels[label].properties[first].embeds or "content"
    return Tool(
        name="vector_search",
        description=ranked.description(
            "Find the nodes that are nearest in meaning to a text, best first.", covered
        ),
        arguments=ranked.arguments(
            context,
            by_label,
            shapes.described(query, "What to find, in words."),
            property=shapes.described(
                shapes.padded(names), "Needed where a label has several."
            ),
        ),
        plan=VectorSearch(vectors),
        rows_are_nodes=True,
        statements=statements,
        guidance=ranked.guidance(
            "vector_search",
            "Use it for a topic or a description, not for a name. It gives the nearest "
            "nodes even when none is near, so check that they fit.",
            covered,
            {"label": label, "query": f"<a sentence about its {topic}>"}
            | ({"property": first} if others else {}),
        ),
    )


def _with_meaning(label: Label, name: str) -> str:
    declared = label.properties[name]
    meaning = " ".join((declared.description or "").split()).removesuffix(".")
    about = meaning or (declared.embeds and f"made from {declared.embeds}")
    return f"{name}: {about}" if about else name


RECIPES = (
    Recipe(vector_search, "read", ranked.need("vector", "a node's `vector` property")),
)
