"""Constraints and indexes, in one form whichever engine or file describes them."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Literal

from kggen.tools.search_indexes import part_name

Section = Literal["nodes", "relationships"]

_CONSTRAINTS = {"key": "key", "unique": "unique", "exist": "required"}
# KGLite calls its plain index PROPERTY; Neo4j 4 called it BTREE.
_RANGE_SPELLINGS = ("", "default", "btree", "property")


@dataclass(frozen=True)
class Rule:
    """A constraint (key, unique, required, type) or an index (range, fulltext, ...)."""

    kind: str
    owners: tuple[str, ...]
    """Labels or relationship types; only a search index has several."""
    properties: tuple[str, ...]
    section: Section = "nodes"
    name: str | None = None
    dimensions: int | None = None
    property_type: str | None = None
    state: str = "ONLINE"

    @property
    def is_unique(self) -> bool:
        return self.kind in ("key", "unique")

    @property
    def is_constraint(self) -> bool:
        return self.is_unique or self.kind in ("required", "type")

    @property
    def is_part(self) -> bool:
        """One of the indexes that stand in for a declared one on KGLite."""
        place = (*self.owners, *self.properties)
        return len(place) == 2 and self.name == part_name(self.kind, *place)

    def __str__(self) -> str:
        noun = "constraint" if self.is_constraint else "index"
        name = f" {self.name}" if self.name else ""
        place = f"{'|'.join(self.owners)}({', '.join(self.properties)})"
        return f"{self.kind} {noun}{name} on {place}"


def constraint_kind(spelling: str) -> str:
    """`unique` for UNIQUENESS, NODE_PROPERTY_UNIQUENESS and the like."""
    lowered = spelling.lower()
    kinds = (kind for word, kind in _CONSTRAINTS.items() if word in lowered)
    return next(kinds, "type")


def index_kind(spelling: str) -> str:
    lowered = spelling.lower().replace("-", "").replace("_", "")
    return "range" if lowered in _RANGE_SPELLINGS else lowered


def section_of(entity_type: str | None) -> Section:
    is_relationship = (entity_type or "").upper() == "RELATIONSHIP"
    return "relationships" if is_relationship else "nodes"


def rule_of(row: Mapping[str, Any], kind: str) -> Rule:
    """From a row of SHOW CONSTRAINTS or SHOW INDEXES."""
    settings = (row.get("options") or {}).get("indexConfig") or {}
    return Rule(
        kind=kind,
        owners=tuple(row.get("labelsOrTypes") or ()),
        properties=tuple(row.get("properties") or ()),
        section=section_of(row.get("entityType")),
        name=row.get("name"),
        dimensions=settings.get("vector.dimensions"),
        property_type=row.get("propertyType"),
        state=row.get("state") or "ONLINE",
    )
