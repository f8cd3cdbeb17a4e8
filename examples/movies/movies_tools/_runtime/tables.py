"""What the tools know of one label or relationship type."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Annotated, Any

from pydantic import BaseModel
from pydantic.fields import FieldInfo

from .errors import choose, invalid
from .repair import bare, fields_of, is_enum
from .statements import Statements
from .validation import read_value, validate


@dataclass(frozen=True, kw_only=True, eq=False)
class PropertyTable:
    name: str
    model: type[BaseModel]
    statements: Statements
    types: Mapping[str, str]
    """The visible properties."""
    withheld: tuple[str, ...] = ()
    """Hidden properties and vectors."""

    @cached_property
    def fields(self) -> dict[str, FieldInfo]:
        return fields_of(self.model)

    def property(self, name: str, argument: str) -> str:
        if name in self.types:
            return name
        return choose(name, self.types, argument, f"a property of {self.name}")

    def comparable(self, name: str, value: Any, argument: str) -> Any:
        """A value to look for. Stored data may be out of bounds, so this may too."""
        if value is None:
            raise invalid(argument, "needs a value; nothing equals null.")
        if name in self._enums:
            return validate(self.fields[name].annotation, value, argument)
        return read_value(value, self.types[name], argument)

    def storable(self, name: str, value: Any, argument: str) -> Any:
        return validate(self._bounded_types[name], value, argument)

    @cached_property
    def _enums(self) -> set[str]:
        kinds = {name: bare(field.annotation) for name, field in self.fields.items()}
        return {name for name, kind in kinds.items() if is_enum(kind)}

    @cached_property
    def _bounded_types(self) -> dict[str, Any]:
        return {
            name: Annotated[f.annotation, *f.metadata] if f.metadata else f.annotation
            for name, f in self.fields.items()
        }


@dataclass(frozen=True, kw_only=True, eq=False)
class NodeTable(PropertyTable):
    key: tuple[str, ...] = ()
    required: tuple[str, ...] = ()
    indexed: tuple[str, ...] = ()
    """Properties with an index of their own, the most selective first."""
    unique: tuple[tuple[str, tuple[str, ...]], ...] = ()
    """Each constraint on such a node, as a label and its properties."""
    ancestors: tuple[str, ...] = ()
    descendants: tuple[str, ...] = ()
    outgoing: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    """By relationship type, the labels at its other end."""
    incoming: Mapping[str, tuple[str, ...]] = field(default_factory=dict)

    @cached_property
    def columns(self) -> tuple[str, ...]:
        return tuple(self.types) if self.key else ("_id", *self.types)


@dataclass(frozen=True, kw_only=True, eq=False)
class RelationshipTable(PropertyTable):
    pairs: tuple[tuple[str, str], ...]
