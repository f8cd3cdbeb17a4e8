"""How one JSON Schema differs from an earlier one, for those who send or receive it."""

import json
import math
from collections.abc import Iterator
from typing import Literal, NamedTuple

from kggen.runtime.errors import listed
from kggen.tools.shapes import Shape

Kind = Literal["breaking", "new", "changed"]

# These enums follow the schema, whose changes are told once and not for every tool.
_SCHEMA_ENUMS = ("Label", "RelationshipType")
_FLOORS = ("minimum", "exclusiveMinimum", "minLength", "minItems")
_CEILINGS = ("maximum", "exclusiveMaximum", "maxLength", "maxItems")


class Change(NamedTuple):
    kind: Kind
    subject: str
    message: str


def type_name(shape: Shape) -> str:
    if "type" not in shape:
        return "any"
    return str(shape.get("x-label") or shape.get("format") or shape["type"])


def _holds(wide: Shape, narrow: Shape) -> bool:
    names = (type_name(wide), type_name(narrow))
    return names[0] in ("any", names[1]) or names == ("number", "integer")


def _retyped(old: Shape, new: Shape, subject: str, is_safe: bool) -> Iterator[Change]:
    if type_name(old) != type_name(new):
        message = f"was {type_name(old)} and is now {type_name(new)}"
        yield Change("changed" if is_safe else "breaking", subject, message)


def input_changes(old: Shape, new: Shape, subject: str) -> Iterator[Change]:
    """A call that was valid must still be."""
    yield from _retyped(old, new, subject, _holds(new, old))
    if not _holds(new, old):
        return
    yield from rule_changes(old, new, subject)
    if old.get("default") != new.get("default"):
        before, after = (json.dumps(shape.get("default")) for shape in (old, new))
        yield Change("changed", subject, f"had the default {before}, and now {after}")
    for key in ("items", "additionalProperties"):
        if isinstance(old.get(key), dict) and isinstance(new.get(key), dict):
            yield from input_changes(old[key], new[key], f"{subject}[]")
    if "properties" in new and "properties" not in old:
        yield Change("breaking", subject, f"now takes only {listed(new['properties'])}")
    elif "properties" in new:
        yield from argument_changes(old, new, f"{subject}.")


def argument_changes(old: Shape, new: Shape, prefix: str) -> Iterator[Change]:
    before, after = old.get("properties", {}), new.get("properties", {})
    for name in before | after:
        subject = prefix + name
        was_required, is_required = (name in s.get("required", ()) for s in (old, new))
        if name not in after:
            yield Change("breaking", subject, "is gone")
        elif name not in before and is_required:
            yield Change("breaking", subject, "is new and required")
        elif name not in before:
            yield Change("new", subject, "is new")
        else:
            if is_required != was_required:
                kind: Kind = "breaking" if is_required else "changed"
                state = "required" if is_required else "optional"
                yield Change(kind, subject, f"is now {state}")
            yield from input_changes(before[name], after[name], subject)


def rule_changes(old: Shape, new: Shape, subject: str) -> Iterator[Change]:
    """Enums, bounds and patterns."""
    if old.get("title") not in _SCHEMA_ENUMS:
        yield from _enum_changes(old.get("enum"), new.get("enum"), subject)
    for key in (*_FLOORS, *_CEILINGS, "pattern", "multipleOf"):
        before, after = old.get(key), new.get(key)
        if before == after:
            continue
        if after is None:
            yield Change("changed", subject, f"no longer has a {key}")
            continue
        is_looser = (key in _FLOORS and after < old.get(key, -math.inf)) or (
            key in _CEILINGS and after > old.get(key, math.inf)
        )
        formerly = "" if before is None else f", not {before}"
        message = f"now has the {key} {after}{formerly}"
        yield Change("changed" if is_looser else "breaking", subject, message)


def _enum_changes(
    before: list[object] | None, after: list[object] | None, subject: str
) -> Iterator[Change]:
    if before and not after:
        yield Change("changed", subject, "now takes any value")
    elif after and not before:
        yield Change("breaking", subject, f"now takes only {_shown(after)}")
    elif before and after:
        if gone := [member for member in before if member not in after]:
            yield Change("breaking", subject, f"no longer takes {_shown(gone)}")
        if added := [member for member in after if member not in before]:
            yield Change("new", subject, f"also takes {_shown(added)}")


def _shown(members: list[object]) -> str:
    return listed(json.dumps(member, ensure_ascii=False) for member in members)


def column_changes(old: Shape, new: Shape, prefix: str) -> Iterator[Change]:
    """What a caller could rely on reading must still be there."""
    before, after = old.get("properties", {}), new.get("properties", {})
    for name in before | after:
        subject = prefix + name
        if name not in after:
            yield Change("breaking", subject, "is gone")
        elif name not in before:
            yield Change("new", subject, "is new")
        else:
            if name in old.get("required", ()) and name not in new.get("required", ()):
                yield Change("breaking", subject, "may now be null")
            yield from _output_changes(before[name], after[name], subject)


def _output_changes(old: Shape, new: Shape, subject: str) -> Iterator[Change]:
    yield from _retyped(old, new, subject, _holds(old, new))
    if new.get("x-nullable") and not old.get("x-nullable"):
        yield Change("breaking", subject, "may now be null")
    if "items" in old and "items" in new:
        yield from _output_changes(old["items"], new["items"], f"{subject}[]")
