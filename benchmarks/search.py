"""`text_search` and `vector_search` against bare index queries, on 100,000 names."""

import random
from collections.abc import Iterator
from functools import partial
from typing import Any

from benchmarks.support import Figure, built, interleaved
from tests.support.neo4j_server import Neo4jServer

PEOPLE = 100_000
NOTES = 5_000
DIMENSIONS = 384
TRIES = 100

MANIFEST = f"""
nodes:
  Person:
    key: number
    properties:
      number: integer
      name: {{type: string, fulltext: true}}
  Note:
    key: text
    properties:
      text: string
      meaning: {{type: vector, dimensions: {DIMENSIONS}, embeds: text}}
generate: [text_search, vector_search, bulk_create_nodes]
limits: {{timeout_s: 120}}
"""

_BY_TEXT = """
CALL db.index.fulltext.queryNodes('Person_name_fulltext', $text) YIELD node, score
RETURN node.number AS number, node.name AS name, score LIMIT 10
"""
_BY_VECTOR = """
CALL db.index.vector.queryNodes('Note_meaning_vector', 10, $vector) YIELD node, score
RETURN node.text AS text, score
"""


def _word(chance: random.Random) -> str:
    count = chance.randint(2, 4)
    syllables = (
        chance.choice("bdfghklmnprstvw") + chance.choice("aeiou") for _ in range(count)
    )
    return "".join(syllables).title() + chance.choice("lnrst")


def _names() -> list[str]:
    """500 first names and 30,000 surnames, put together at random."""
    chance = random.Random(0)
    first = [_word(chance) for _ in range(500)]
    last = [_word(chance) for _ in range(30_000)]
    return [f"{chance.choice(first)} {chance.choice(last)}" for _ in range(PEOPLE)]


def _misspelt(name: str, chance: random.Random) -> str:
    """With one letter of the surname dropped, doubled, changed or swapped."""
    at = chance.randrange(name.index(" ") + 1, len(name) - 1)
    one, two = name[at], name[at + 1]
    slip = chance.choice([two, one * 2 + two, "x" + two, two + one])
    return name[:at] + slip + name[at + 2 :]


def _embed(text: str) -> list[float]:
    chance = random.Random(text)
    return [chance.random() - 0.5 for _ in range(DIMENSIONS)]


def _against(work: str, ours: Any, bare: Any) -> Figure:
    took, bare_took = interleaved(ours, bare, rounds=40, warm_up=40)
    ratio = f"{took / bare_took:.1f}x the cost"
    return Figure(work, f"{ratio} ({took:.2f} against {bare_took:.2f} ms)")


def _on(engine: str, address: str, package: Any) -> Iterator[Figure]:
    names, chance, query = _names(), random.Random(1), _embed("query")
    with package.connect(
        address, embed=lambda text: query if text == "query" else _embed(text)
    ) as graph:
        graph.setup()
        people = [{"number": n, "name": name} for n, name in enumerate(names)]
        for start in range(0, PEOPLE, 10_000):
            graph.bulk_create_nodes("Person", people[start : start + 10_000])
        graph.bulk_create_nodes("Note", [{"text": f"note {n}"} for n in range(NOTES)])
        yield _against(
            f"{engine}: `text_search` for a name, against an exact-word index query",
            partial(graph.text_search, "Person", names[0], limit=10),
            partial(graph.execute, _BY_TEXT, {"text": names[0]}),
        )
        first = sum(
            graph.text_search("Person", _misspelt(name, chance), limit=1)[0].name
            == name
            for name in chance.sample(names, TRIES)
        )
        work = f"{engine}: names with one slip that come first among {PEOPLE:,}"
        yield Figure(work, f"{first} of {TRIES}")
        yield _against(
            f"{engine}: `vector_search` on {NOTES:,} vectors, against an index query",
            partial(graph.vector_search, "Note", "query", limit=10),
            partial(graph.execute, _BY_VECTOR, {"vector": query}),
        )


def measure() -> list[Figure]:
    package = built("search_tools", MANIFEST)
    with Neo4jServer(memory_mb=1536) as server:
        figures = list(_on("Neo4j", server.uri, package))
    return [*figures, *_on("KGLite", ":memory:", package)]
