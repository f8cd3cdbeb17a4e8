"""Labels, relationships and property types, counted inside the database."""

import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from typing import Any

from kggen.cypher.lexer import quote_name
from kggen.manifest.types import canonical_type
from kggen.survey.catalog import Section
from kggen.survey.database import Database
from kggen.survey.stretches import ByNodeId, BySkipping, Stretch, first

EMPTY_LIST = "list<>"

# Planning a statement for a label takes about as long as reading this many nodes.
_COST_OF_A_STATEMENT = 2_000

Labels = tuple[str, ...]
Link = tuple[Labels, str, Labels]
Progress = Callable[[str], object]

# The empty key, which no property has, counts the nodes or relationships themselves.
_TALLY = """\
{stretch}
WITH x, {shape} AS shape
UNWIND keys(x) + [''] AS key
WITH shape, key, x[key] AS value{only_stored}
WITH shape, key, value, valueType(value) AS kind
WITH shape, key, kind,
  CASE WHEN kind STARTS WITH 'LIST' THEN size(value) END AS length,
  CASE WHEN $dates AND kind STARTS WITH 'STRING' AND value =~ $date THEN 1 END AS dated
RETURN shape, key, kind, count(*) AS total, count(dated) AS dates,
  min(length) AS shortest, max(length) AS longest"""
_SHAPES = {"nodes": "labels(x)", "relationships": "[labels(a), type(x), labels(b)]"}
_AT_END = {True: "(a:{label})-[x:{type}]->(b)", False: "(a)-[x:{type}]->(b:{label})"}
# Both engines answer this from their counts, which know each end apart but not the pairs.
_COUNTED_LINKS = """\
CALL db.schema.visualization() YIELD nodes, relationships
RETURN nodes,
  [r IN relationships | [elementId(startNode(r)), type(r), elementId(endNode(r))]] AS links"""
_MADE_UP = {
    "nodes": """, x
WHERE NOT CASE key
  WHEN 'type' THEN value = shape[0]
  WHEN 'id' THEN toString(value) = elementId(x) AND value IS :: INTEGER
  WHEN 'title' THEN toString(value) IN [shape[0] + '_' + toString(x.id), toString(x.id)]
    OR ('name' IN keys(x) AND value = x.name)
  ELSE false END""",
    "relationships": "\nWHERE NOT (key = 'type' AND value = shape[1])",
}


@dataclass
class Values:
    """Of one property: how many have each type, and the lengths of the lists."""

    types: dict[str, int] = field(default_factory=dict)
    lengths: set[int] = field(default_factory=set)
    """Only the extremes are known."""
    dates: int = 0
    """How many are text that starts with an ISO date."""

    @property
    def total(self) -> int:
        return sum(self.types.values())

    def add(self, other: "Values") -> None:
        for name, count in other.types.items():
            self.types[name] = self.types.get(name, 0) + count
        self.lengths |= other.lengths
        self.dates += other.dates


@dataclass
class Group:
    total: int = 0
    properties: dict[str, Values] = field(default_factory=dict)

    def add(self, other: "Group") -> None:
        self.total += other.total
        for name, values in other.properties.items():
            self.properties.setdefault(name, Values()).add(values)

    def lacking(self, name: str) -> int:
        return self.total - self.properties.get(name, Values()).total


@dataclass
class Census:
    nodes: dict[Labels, Group] = field(default_factory=dict)
    links: dict[Link, Group] = field(default_factory=dict)
    sizes: dict[tuple[Section, str], int] = field(default_factory=dict)
    """The true size of each label or type that was counted apart."""
    sampled: list[tuple[Section, str]] = field(default_factory=list)

    def by_label(self) -> dict[str, Group]:
        groups: dict[str, Group] = {}
        for labels, group in self.nodes.items():
            for label in labels:
                groups.setdefault(label, Group()).add(group)
        return groups

    def by_type(self) -> dict[str, Group]:
        groups: dict[str, Group] = {}
        for (_, name, _), group in self.links.items():
            groups.setdefault(name, Group()).add(group)
        return groups


def take_census(database: Database, sample: int | None, progress: Progress) -> Census:
    """Reads up to `sample` of each label and relationship type, or with None, all."""
    counter = _Counter(database, sample, progress)
    counter.count("nodes")
    counter.count("relationships")
    return counter.census


def pattern_of(section: Section, name: str | None = None) -> str:
    """Binds `x`; and for a relationship, `a` and `b`."""
    x = f"x:{quote_name(name)}" if name else "x"
    return f"({x})" if section == "nodes" else f"(a)-[{x}]->(b)"


class _Counter:
    def __init__(
        self, database: Database, sample: int | None, progress: Progress
    ) -> None:
        self.database, self.sample, self.progress = database, sample, progress
        self.census = Census()
        embedded = database.engine.embedded
        self.stretches = ByNodeId(database) if embedded else BySkipping()

    def count(self, section: Section) -> None:
        total = self._size(pattern_of(section))
        sample = self.sample or total
        names = self._names(section) if total > sample else []
        if total <= max(sample, _COST_OF_A_STATEMENT * len(names)):
            self.progress(f"Reading {total:,} {section}")
            self._read(section, self.stretches.whole(pattern_of(section), total))
            return
        for done, name in enumerate(names, 1):
            pattern = pattern_of(section, name)
            size = self.census.sizes[section, name] = self._size(pattern)
            share = f"{sample:,} of {size:,}" if size > sample else f"{size:,}"
            self.progress(f"Reading {share} {name} {section} ({done}/{len(names)})")
            if size <= sample:
                self._read(section, self.stretches.whole(pattern, size))
            else:
                self.census.sampled.append((section, name))
                self._read(section, self.stretches.sample(pattern, size, sample))
        if section == "relationships":
            self._read(section, [first(ends, sample) for ends in self._unmet_ends()])

    def _size(self, pattern: str) -> int:
        size: int = self.database.read(f"MATCH {pattern} RETURN count(x) AS n")[0]["n"]
        return size

    def _names(self, section: Section) -> list[str]:
        if section == "relationships":
            cypher = (
                "CALL db.relationshipTypes() YIELD relationshipType AS name RETURN name"
            )
        elif self.database.engine.embedded:  # Its db.labels() has only first labels.
            rows = self.database.read(
                "MATCH (x) RETURN labels(x) AS names, count(*) AS n"
            )
            return sorted({name for row in rows for name in row["names"]})
        else:
            cypher = "CALL db.labels() YIELD label AS name RETURN name"
        return sorted(row["name"] for row in self.database.read(cypher))

    def _unmet_ends(self) -> list[str]:
        """Patterns for the labels that the engine knows at an end and the sample missed."""
        sampled = {name for section, name in self.census.sampled if section != "nodes"}
        known = _ends_of(self._known_links()) if sampled else set()
        return [
            _AT_END[is_source].format(label=quote_name(label), type=quote_name(name))
            for name, is_source, label in sorted(known - _ends_of(self.census.links))
            if name in sampled
        ]

    def _known_links(self) -> list[Link]:
        (row,) = self.database.read(_COUNTED_LINKS)
        labels = {node.id: node.labels for node in row["nodes"]}
        return [(labels[a], name, labels[b]) for a, name, b in row["links"]]

    def _read(self, section: Section, stretches: Iterable[Stretch]) -> None:
        only_stored = _MADE_UP[section] if self.database.is_foreign_store else ""
        dates = {"dates": section == "relationships", "date": r"^\d{4}-\d\d-\d\d.*"}
        for stretch, params in stretches:
            cypher = _TALLY.format(
                stretch=stretch, shape=_SHAPES[section], only_stored=only_stored
            )
            for row in self.database.read(cypher, **params, **dates):
                group = self._group(section, row["shape"])
                if not row["key"]:
                    group.total += row["total"]
                elif name := self.database.property_name(row["key"]):
                    group.properties.setdefault(name, Values()).add(_values(row))

    def _group(self, section: Section, shape: list[Any]) -> Group:
        if section == "nodes":
            return self.census.nodes.setdefault(tuple(shape), Group())
        link = (tuple(shape[0]), shape[1], tuple(shape[2]))
        return self.census.links.setdefault(link, Group())


def _ends_of(links: Iterable[Link]) -> set[tuple[str, bool, str]]:
    return {
        (name, is_source, label)
        for sources, name, targets in links
        for is_source, labels in ((True, sources), (False, targets))
        for label in labels
    }


def _values(row: dict[str, Any]) -> Values:
    kind = row["kind"].replace(" NOT NULL", "")
    lengths = {row["shortest"], row["longest"]} - {None}
    if native := re.fullmatch(r"VECTOR<\w+>\((\d+)\)", kind):
        name, lengths = "vector", {int(native[1])}
    elif kind == "LIST<NOTHING>":
        name = EMPTY_LIST
    elif kind in ("LIST<INTEGER | FLOAT>", "LIST<FLOAT | INTEGER>"):
        name = "list<float>"
    else:
        name = canonical_type(kind) or ("list<any>" if lengths else "any")
    return Values({name: row["total"]}, lengths, row["dates"])
