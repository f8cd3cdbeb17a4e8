"""The types of Cypher values."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property, reduce
from typing import Literal

from .schema import Property

NUMBERS = frozenset({"integer", "float", "number"})
INSTANTS = frozenset({"date", "datetime", "local_datetime", "time", "local_time"})
TEMPORALS = INSTANTS | {"duration"}
LISTS = frozenset({"list", "vector"})
ENTITIES = frozenset({"node", "relationship"})
RECORDS = ENTITIES | {"map"}
TEXT = frozenset({"string"})
WHOLE = frozenset({"integer"})
SCALARS = NUMBERS | TEMPORALS | {"string", "boolean", "point"}
KINDS = SCALARS | LISTS | RECORDS | {"path"}

# `WITH [a, a] AS a`, repeated, doubles a type each time. Detail past this is dropped.
_MAX_WEIGHT = 600

Role = Literal["limit", "offset"]
# A parameter's name, then the fields that lead into it; None stands for an element.
Origin = tuple[str | None, ...]


@dataclass(frozen=True)
class Type:
    """`kind` is one of `KINDS`, "null", or "any" when it is not known."""

    kind: str
    nullable: bool = False
    element: "Type | None" = None  # of a list
    fields: tuple[tuple[str, "Type"], ...] = ()  # of a map, where known
    names: frozenset[str] = frozenset()  # possible labels or types; empty if unknown
    source: Property | None = None  # the property that it comes from, or its bounds
    role: Role | None = None  # of a parameter of LIMIT or SKIP
    # The checker's own notes: which parameter the value is a part of, and whether a
    # value of the kind "any" may be, or hold, a node or relationship.
    origin: Origin = field(default=(), compare=False, repr=False)
    opaque: bool = field(default=False, compare=False, repr=False)

    def __str__(self) -> str:
        if self.element and self.element.known:
            return f"list<{self.element}>"
        return self.kind

    @property
    def known(self) -> bool:
        return self.kind not in ("any", "null")

    @cached_property
    def parts(self) -> tuple["Type", ...]:
        return (self.element,) if self.element else tuple(t for _, t in self.fields)

    @cached_property
    def weight(self) -> int:
        return 1 + 2 * sum(part.weight for part in self.parts)

    @cached_property
    def holds_entities(self) -> bool:
        if self.opaque or self.kind in ENTITIES or self.kind == "path":
            return True
        return any(part.holds_entities for part in self.parts)

    def or_null(self, nullable: bool = True) -> "Type":
        return replace(self, nullable=True) if nullable and not self.nullable else self

    def not_null(self) -> "Type":
        return replace(self, nullable=False) if self.nullable else self

    def fits(self, kinds: frozenset[str]) -> bool:
        """Whether a value of this type can be of one of these kinds."""
        if self.kind == "any":
            # A property is no node, relationship or path; on KGLite it can be a map.
            stored = self.source is not None and not self.origin
            return not (stored and kinds <= ENTITIES | {"path"})
        if self.kind == "number":
            return not kinds.isdisjoint(NUMBERS)
        if self.kind == "vector":  # usually stored as a list of floats
            return not kinds.isdisjoint(LISTS)
        return self.kind == "null" or self.kind in kinds


ANY = Type("any", nullable=True)
OPAQUE = Type("any", nullable=True, opaque=True)
STORED = Type("any", nullable=True, source=Property("any"))
NULL = Type("null", nullable=True)
NOTHING = Type("null")  # the element of an empty list
BOOLEAN = Type("boolean")
INTEGER = Type("integer")
FLOAT = Type("float")
NUMBER = Type("number")
STRING = Type("string")
MAP = Type("map")


def parse_type(name: str) -> Type:
    """The type with a canonical name, such as `list<string>`."""
    if name.startswith("list<") and name.endswith(">"):
        return list_of(parse_type(name[5:-1]))
    if name == "list":
        return list_of(ANY)
    if name not in KINDS and name != "any":
        raise ValueError(f"{name!r} is not a type")
    return Type(name)


def type_of(stored: Property) -> Type:
    """The type of a property's value. A list's enum and bounds hold for its elements."""
    plain = parse_type(stored.type)
    element = plain.element
    if element:
        each = Property(
            stored.type[5:-1] or "any",
            enum=stored.enum,
            minimum=stored.minimum,
            maximum=stored.maximum,
            pattern=stored.pattern,
        )
        element = replace(element, source=each)
    return Type(plain.kind, not stored.required, element, source=stored)


def list_of(element: Type) -> Type:
    if 2 * element.weight > _MAX_WEIGHT:
        element = _blur(element)
    return Type("list", element=element)


def map_of(fields: Mapping[str, Type]) -> Type:
    result = Type("map", fields=tuple(fields.items()))
    if result.weight > _MAX_WEIGHT:
        return Type("map", opaque=result.holds_entities)
    return result


def element_of(items: Type) -> Type:
    if items.kind == "vector":
        return FLOAT
    element = items.element or (OPAQUE if items.opaque else ANY)
    return replace(element, origin=(*items.origin, None)) if _traced(items) else element


def field_of(record: Type, name: str) -> Type:
    found = next((value for key, value in record.fields if key == name), None)
    value = (found or (OPAQUE if record.opaque else ANY)).or_null(record.nullable)
    return replace(value, origin=(*record.origin, name)) if _traced(record) else value


def _traced(value: Type) -> bool:
    return 0 < len(value.origin) < 8


def _blur(*types: Type) -> Type:
    return OPAQUE if any(each.holds_entities for each in types) else ANY


def join(a: Type, b: Type) -> Type:
    """The type of a value that is either an `a` or a `b`."""
    if a is b:
        return a
    if a.kind == "null":
        return b.or_null(a.nullable)
    if b.kind == "null":
        return a.or_null(b.nullable)
    nullable = a.nullable or b.nullable
    if a.kind != b.kind:
        both_numbers = a.kind in NUMBERS and b.kind in NUMBERS
        return NUMBER.or_null(nullable) if both_numbers else _blur(a, b)
    if a.kind == "map":
        return _join_maps(a, b).or_null(nullable)
    return Type(
        a.kind,
        nullable,
        element=join(a.element or ANY, b.element or ANY) if a.kind == "list" else None,
        names=a.names | b.names if a.names and b.names else frozenset(),
        source=a.source if a.source == b.source else None,
        opaque=a.opaque or b.opaque,
    )


def _join_maps(a: Type, b: Type) -> Type:
    left, right = dict(a.fields), dict(b.fields)
    if not left or left.keys() != right.keys():
        return Type("map", opaque=a.holds_entities or b.holds_entities)
    return map_of({key: join(value, right[key]) for key, value in left.items()})


def join_all(types: Iterable[Type]) -> Type:
    distinct = {id(each): each for each in types}
    return reduce(join, distinct.values(), NOTHING)


def family(kind: str) -> frozenset[str]:
    """The kinds that a value of this kind can equal or be ordered against."""
    if kind in NUMBERS:
        return NUMBERS
    return LISTS if kind in LISTS else frozenset({kind})


def comparable(a: Type, b: Type) -> bool:
    if a.element and b.element:
        return comparable(a.element, b.element)
    return not (a.known and b.known) or b.kind in family(a.kind)
