"""Infers each parameter's type from all of its uses."""

from collections import defaultdict
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field, replace
from typing import Any, Literal

from .schema import Property
from .tree import Node
from .types import ANY, KINDS, NUMBERS, Origin, Type, family, list_of, map_of

# How a parameter meets a value, which decides the value's constraints that it takes on:
# all of them when "equal" or written; the range when "bounded" (<=, >=);
# none when "related" (<, CONTAINS). A "literal" is a special value, as in `$x = 'all'`.
Relation = Literal[
    "assigned", "replaced", "merged", "equal", "bounded", "related", "literal"
]
# A null that is "assigned" loses nothing. Where a value is "replaced", it would erase.
WRITTEN = ("assigned", "replaced", "merged")


@dataclass(frozen=True)
class Use:
    at: Node
    kinds: frozenset[str]  # that are valid here
    usual: Type | None  # what the parameter is if nothing else says otherwise
    relation: Relation = "related"
    alternative: bool = False  # under OR, CASE or UNION, where another use may apply

    @property
    def source(self) -> Property | None:
        return self.usual.source if self.usual else None

    @property
    def is_binding(self) -> bool:
        return self.relation in WRITTEN or bool(self.usual and self.usual.role)


@dataclass
class _Slot:
    """A parameter, or an element or field of one."""

    uses: list[Use] = field(default_factory=list)
    parts: dict[str | None, "_Slot"] = field(default_factory=lambda: defaultdict(_Slot))
    optional: bool = False
    open: bool = False  # a map that is used whole, so any field may matter


class Parameters:
    def __init__(self) -> None:
        self.conflicts: list[tuple[str, Use, Use]] = []
        self._root = _Slot()

    def _slot(self, origin: Origin) -> _Slot:
        slot = self._root
        for step in origin:
            slot = slot.parts[step]
        return slot

    def mention(self, value: Type) -> None:
        self._slot(value.origin)

    def allow_null(self, value: Type) -> None:
        self._slot(value.origin).optional = True

    def allow_any_field(self, value: Type) -> None:
        self._slot(value.origin).open = True

    def record(self, origin: Origin, use: Use) -> None:
        self._slot(origin).uses.append(use)
        usual = use.usual
        if usual and usual.element and usual.element.known:
            self._record_part((*origin, None), usual.element, use)
        for name, part in usual.fields if usual else ():
            self._record_part((*origin, name), part, use)

    def _record_part(self, origin: Origin, part: Type, whole: Use) -> None:
        kinds = family(part.kind) if part.known else KINDS
        self.record(origin, replace(whole, kinds=kinds, usual=part))

    def infer(self, name: str) -> Type:
        return self._resolve((name,), self._slot((name,)))

    def _resolve(self, origin: Origin, slot: _Slot) -> Type:
        kind = self._kind(origin, slot)
        parts = {
            step: self._resolve((*origin, step), part)
            for step, part in slot.parts.items()
        }
        result = Type(kind)
        if kind == "list":
            result = list_of(parts.get(None, ANY))
        elif kind == "map" and not slot.open:
            result = map_of({name: part for name, part in parts.items() if name})
        roles = (use.usual.role for use in slot.uses if use.usual and use.usual.role)
        is_field = len(origin) > 1 and origin[-1] is not None
        return replace(
            result,
            nullable=slot.optional or (is_field and _fills_optional(slot)),
            source=_constraints(str(result), slot.uses) if result.known else None,
            role=next(roles, None),
        )

    def _kind(self, origin: Origin, slot: _Slot) -> str:
        allowed = required = KINDS
        narrowest = None
        for use in slot.uses:
            allowed &= use.kinds
            if use.alternative or required <= use.kinds:
                continue
            if narrowest and required.isdisjoint(use.kinds):
                self.conflicts.append((str(origin[0]), narrowest, use))
                return "any"
            required, narrowest = required & use.kinds, use
        usual = {use.usual.kind for use in slot.uses if use.usual} & allowed
        if len(usual) == 1 or len(allowed) == 1:
            return min(usual or allowed)
        if usual and usual <= NUMBERS:
            return "number" if "float" in usual else "integer"
        if usual == {"list", "vector"}:
            return "vector"
        if usual and "string" in allowed:  # as for both date($x) and datetime($x)
            return "string"
        return "any"


def _fills_optional(slot: _Slot) -> bool:
    """Whether a field only ever goes into properties that may be absent."""
    return bool(slot.uses) and all(
        use.relation == "assigned" and use.usual and use.usual.nullable
        for use in slot.uses
    )


def _constraints(type_name: str, uses: list[Use]) -> Property | None:
    """What every value of the parameter must meet, so as to rule out no useful one."""
    sources = [use.source for use in uses if use.source and use.relation != "literal"]
    if not sources:
        return None
    # What is stored must be valid. Otherwise a value is useful if any one use can match.
    binding = [use for use in uses if use.is_binding]
    relevant = binding or [use for use in uses if use.alternative or use.source]
    limits = [_limits(use) for use in relevant]
    enums = [limit.enum for limit in limits]
    listed = all(enums) and any(use.relation != "literal" for use in relevant)
    return Property(
        type_name,
        enum=tuple(dict.fromkeys(v for enum in enums for v in enum)) if listed else (),
        minimum=_widest(min, (limit.minimum for limit in limits)),
        maximum=_widest(max, (limit.maximum for limit in limits)),
        min_length=_widest(min, (limit.min_length for limit in limits)),
        max_length=_widest(max, (limit.max_length for limit in limits)),
        pattern=_shared(limit.pattern for limit in limits),
        description=next(
            (each.description for each in sources if each.description), None
        ),
        dimensions=_shared(each.dimensions for each in sources if each.dimensions),
    )


def _limits(use: Use) -> Property:
    source = use.source
    if not source or use.relation == "related":
        return Property("any")
    if use.relation == "bounded":
        return Property("any", minimum=source.minimum, maximum=source.maximum)
    return source


def _widest(choose: Callable[[list[Any]], Any], bounds: Iterable[Any]) -> Any:
    values = list(bounds)
    if None in values:
        return None
    numbers = all(isinstance(value, int | float) for value in values)
    return choose(values) if numbers else _shared(values)


def _shared(values: Iterable[Any]) -> Any:
    distinct = set(values)
    return distinct.pop() if len(distinct) == 1 else None


def overlay(declared: Type, inferred: Type) -> Type:
    """The declared type, with what it leaves unsaid taken from the inferred one."""
    if declared.kind == "any":
        return replace(
            inferred,
            nullable=declared.nullable,
            source=declared.source or inferred.source,
        )
    if declared.kind not in family(inferred.kind):
        return declared
    element = declared.element
    if element and inferred.element:
        element = overlay(
            element if element.known else element.not_null(), inferred.element
        )
    return replace(
        declared,
        element=element,
        fields=declared.fields or inferred.fields,
        source=declared.source or inferred.source,
        role=inferred.role,
    )
