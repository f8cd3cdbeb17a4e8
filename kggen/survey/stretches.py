"""Cut the nodes or relationships that match a pattern into parts that are cheap to read.

A sample runs from first to last, since a graph's later data often differs.
"""

from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

from kggen.survey.database import Database

# Skipping is cheap but not free, so Neo4j's samples come from this many at the start.
SAMPLE_REACH = 5_000_000

_WINDOWS = 4
_EMBEDDED_BATCH = 10_000


class Stretch(NamedTuple):
    """The clauses that open a statement."""

    cypher: str
    params: dict[str, int]


def first(pattern: str, limit: int) -> Stretch:
    # KGLite stops early only with named variables and a literal limit.
    names = ", ".join(_variables(pattern))
    return Stretch(f"MATCH {pattern} WITH {names} LIMIT {limit:d}", {})


def _variables(pattern: str) -> str:
    """The first is a node. See `pattern_of`."""
    return "x" if pattern.startswith("(x") else "axb"


def _starts(size: int, width: int) -> list[int]:
    return [max(0, size - width) * n // (_WINDOWS - 1) for n in range(_WINDOWS)]


class BySkipping:
    """For Neo4j, which streams."""

    def whole(self, pattern: str, size: int) -> Iterator[Stretch]:
        yield Stretch(f"MATCH {pattern}", {})

    def sample(self, pattern: str, size: int, sample: int) -> Iterator[Stretch]:
        width = -(-sample // _WINDOWS)
        cypher = f"MATCH {pattern} WITH * SKIP $skip LIMIT $limit"
        for skip in _starts(min(size, max(sample, SAMPLE_REACH)), width):
            yield Stretch(cypher, {"skip": skip, "limit": width})


class ByNodeId:
    """For KGLite, which holds every row in memory, even those that it skips."""

    def __init__(self, database: Database) -> None:
        self._database = database

    @cached_property
    def _id_count(self) -> int:
        cypher = "MATCH (x) RETURN max(toInteger(elementId(x))) AS last"
        return int(self._database.read(cypher)[0]["last"]) + 1

    def whole(self, pattern: str, size: int) -> Iterator[Stretch]:
        if size <= _EMBEDDED_BATCH:
            yield first(pattern, size)
            return
        for start in range(0, self._id_count, _EMBEDDED_BATCH):
            yield _among(pattern, start, _EMBEDDED_BATCH, size)

    def sample(self, pattern: str, size: int, sample: int) -> Iterator[Stretch]:
        # No range of ids is sure to hold any, so these only add to the first ones.
        yield first(pattern, sample)
        width = -(-sample // _WINDOWS)
        for start in _starts(self._id_count, width)[1:]:
            yield _among(pattern, start, width, width)


def _among(pattern: str, start: int, width: int, limit: int) -> Stretch:
    node = _variables(pattern)[0]
    cypher = (
        "UNWIND range($first, $last) AS i WITH toString(i) AS wanted "
        f"MATCH ({node}) WHERE elementId({node}) = wanted "
        f"MATCH {pattern} WITH * LIMIT $limit"
    )
    return Stretch(cypher, {"first": start, "last": start + width - 1, "limit": limit})
