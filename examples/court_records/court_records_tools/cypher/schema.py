"""What the checker knows of a graph, in a form that can be written as literals."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any


@dataclass(frozen=True)
class Property:
    """`type` is a canonical name, such as `local_datetime` or `list<string>`."""

    type: str
    required: bool = False
    hidden: bool = False
    enum: tuple[Any, ...] = ()
    minimum: Any = None
    maximum: Any = None
    min_length: int | None = None
    max_length: int | None = None
    pattern: str | None = None
    description: str | None = None
    dimensions: int | None = None


@dataclass(frozen=True)
class Label:
    """A node of this label also carries `ancestors`; `properties` include theirs."""

    properties: Mapping[str, Property] = field(default_factory=dict)
    ancestors: tuple[str, ...] = ()


@dataclass(frozen=True)
class Relationship:
    """`pairs` are the (from, to) labels that it may join."""

    pairs: tuple[tuple[str, str], ...]
    properties: Mapping[str, Property] = field(default_factory=dict)


@dataclass(frozen=True)
class Schema:
    labels: Mapping[str, Label] = field(default_factory=dict)
    relationships: Mapping[str, Relationship] = field(default_factory=dict)
