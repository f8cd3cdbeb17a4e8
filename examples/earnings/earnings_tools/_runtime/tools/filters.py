"""A caller's filters as the conditions that frozen statements take as a parameter."""

import datetime as dt
from collections.abc import Sequence
from contextlib import suppress
from typing import Any, TypedDict

from ..errors import invalid
from ..tables import PropertyTable
from ..validation import read_value, shown, validate
from ..values import PropertyName, element_type

OPERATORS = (
    *("eq", "ne", "lt", "lte", "gt", "gte", "in"),
    *("contains", "starts_with", "ends_with", "is_null", "not_null"),
)
MAX_FILTERS = 50
MAX_IN_VALUES = 10_000

_TEXT_OPERATORS = ("contains", "starts_with", "ends_with")
_MOMENTS = ("datetime", "local_datetime")
_WEST, _EAST = (dt.timezone(dt.timedelta(hours=hours)) for hours in (-18, 18))


class Condition(TypedDict):
    """`op` may also be one that only statements know: has, has_text, within, outside."""

    property: PropertyName
    op: str
    value: Any


def is_ordered(type_name: str) -> bool:
    return type_name not in ("point", "duration") and not element_type(type_name)


def conditions(
    table: PropertyTable, filters: Sequence[Any] | None, argument: str
) -> list[Condition]:
    if len(filters or ()) > MAX_FILTERS:
        raise invalid(argument, f"at most {MAX_FILTERS} filters.")
    found = []
    for index, given in enumerate(filters or ()):
        name = table.property(given.property, f"{argument}[{index}].property")
        at = f"{argument}[{index}].value for {name}"
        for op, value in _tests(table, name, given.op, given.value, at):
            found.append(Condition(property=PropertyName(name), op=op, value=value))
    return found


def _tests(
    table: PropertyTable, name: str, op: str, value: Any, at: str
) -> list[tuple[str, Any]]:
    type_name = table.types[name]
    if op in ("is_null", "not_null"):
        if value not in (None, "", "null", "true", True):
            raise invalid(at, f"{op} takes no value, and got {shown(value)}.")
        return [(op, None)]
    if value is None:
        raise invalid(at, f"{op} needs a value. To find absent ones, use is_null.")
    if op in _TEXT_OPERATORS:
        return [_text_test(type_name, op, value, at)]
    values = _values(value, at) if op == "in" else [value]
    if type_name in _MOMENTS:
        return _moment_tests(op, [_span(item, type_name, at) for item in values])
    if op in ("eq", "ne", "in"):
        values = [table.comparable(name, item, at) for item in values]
        return [(op, values if op == "in" else values[0])]
    if not is_ordered(type_name):
        raise invalid(at, f"a {type_name} has no order, so {op} does not apply.")
    return [(op, read_value(value, type_name, at))]


def _values(value: Any, at: str) -> list[Any]:
    values: list[Any] = validate(list[Any], value, at)
    if len(values) > MAX_IN_VALUES:
        raise invalid(at, f"at most {MAX_IN_VALUES} values.")
    return values


def _text_test(type_name: str, op: str, value: Any, at: str) -> tuple[str, Any]:
    element = element_type(type_name)
    if element and op == "contains":
        return "has_text" if element == "string" else "has", read_value(
            value, element, at
        )
    if type_name not in ("string", "any"):
        raise invalid(at, f"{op} applies to text, and this is of type {type_name}.")
    return op, read_value(value, "string", at)


def _span(value: Any, type_name: str, at: str) -> list[dt.datetime]:
    """The first and last stored values that `value` means. A bare date is a whole day."""
    first = last = read_value(value, type_name, at)
    if type(value) is dt.date or (isinstance(value, str) and len(value) == 10):
        last = first.replace(hour=23, minute=59, second=59, microsecond=999_999)
    if type_name == "datetime":
        # Neo4j tells one instant in two zones apart, and sorts them west to east.
        with suppress(OverflowError):
            first, last = first.astimezone(_WEST), last.astimezone(_EAST)
    return [first, last]


def _moment_tests(op: str, spans: list[list[dt.datetime]]) -> list[tuple[str, Any]]:
    if op == "in":
        return [("within", spans)]
    first, last = spans[0]
    if op == "eq":
        return [("gte", first), ("lte", last)]
    if op == "ne":
        return [("outside", spans[0])]
    return [(op, first if op in ("gte", "lt") else last)]
