"""Graph values as Python holds them, whichever engine they come from."""

import datetime
import math
import re
from collections.abc import Callable, Iterable
from itertools import chain
from typing import Any, NamedTuple, Self

PLAIN_TYPES: frozenset[type] = frozenset({str, int, float, bool, type(None)})
_JSON_TYPES = PLAIN_TYPES - {float}
_NANOSECONDS = 10**9

_ISO_DURATION = (
    r"P(?=.)(?:(-?\d+)Y)?(?:(-?\d+)M)?(?:(-?\d+)W)?(?:(-?\d+)D)?"
    r"(?:T(?=.)(?:(-?\d+)H)?(?:(-?\d+)M)?(?:(-?)(\d+)(?:\.(\d{1,9}))?S)?)?"
)


class Duration(NamedTuple):
    """Unlike a timedelta it keeps months and days, whose lengths vary."""

    months: int = 0
    days: int = 0
    seconds: int = 0
    nanoseconds: int = 0

    @classmethod
    def of(cls, months: int, days: int, seconds: int, nanoseconds: int = 0) -> Self:
        return cls(
            months, days, *divmod(seconds * _NANOSECONDS + nanoseconds, _NANOSECONDS)
        )

    @classmethod
    def fromisoformat(cls, text: str) -> Self:
        parts = re.fullmatch(_ISO_DURATION, text)
        if not parts:
            raise ValueError(f"not an ISO 8601 duration: {text!r}")
        *whole, sign, seconds, fraction = parts.groups("")
        years, months, weeks, days, hours, minutes = (int(n or 0) for n in whole)
        nanoseconds = int(f"{sign}{seconds}{fraction:0<9}")
        clock = 3600 * hours + 60 * minutes
        return cls.of(12 * years + months, 7 * weeks + days, clock, nanoseconds)

    def isoformat(self) -> str:
        total = self.seconds * _NANOSECONDS + self.nanoseconds
        sign = "-" if total < 0 else ""
        minutes, rest = divmod(abs(total), 60 * _NANOSECONDS)
        seconds = f"{rest / _NANOSECONDS:.9f}".rstrip("0").rstrip(".")
        clock = zip((*map(str, divmod(minutes, 60)), seconds), "HMS", strict=True)
        time = "".join(f"{sign}{n}{unit}" for n, unit in clock if n != "0")
        date = "".join(
            f"{n}{unit}" for n, unit in zip(self[:2], "MD", strict=True) if n
        )
        return f"P{date}T{time or '0S'}" if time or not date else f"P{date}"


class Point(dict[str, float]):
    """`latitude`, `longitude` and maybe `height`; or `x`, `y` and maybe `z`."""


POINT_AXES = (
    ("longitude", "latitude"),
    ("longitude", "latitude", "height"),
    ("x", "y"),
    ("x", "y", "z"),
)


class PropertyName(str):
    """A parameter that names a property, which a store may keep under another name."""


class Node(NamedTuple):
    id: str
    labels: tuple[str, ...]
    properties: dict[str, Any]


class Relationship(NamedTuple):
    start_id: str
    type: str
    properties: dict[str, Any]


class Path(NamedTuple):
    nodes: list[Node]
    relationships: list[Relationship]


def element_type(type_name: str) -> str | None:
    """`string` for `list<string>`; None for a type that is not a list."""
    if type_name == "vector":
        return "float"
    return type_name[5:-1] if type_name.startswith("list<") else None


def converted(
    value: Any, convert: Callable[[Any], Any], kept: frozenset[type] = PLAIN_TYPES
) -> Any:
    """Apply `convert` to whatever in nested lists and dicts is not of a `kept` type."""
    kind = type(value)
    if kind is list:
        if kept.issuperset(map(type, _cells(value))):
            return value
        return [v if type(v) in kept else converted(v, convert, kept) for v in value]
    if kind is dict:
        if kept.issuperset(map(type, value.values())):
            return value
        return {
            key: v if type(v) in kept else converted(v, convert, kept)
            for key, v in value.items()
        }
    return value if kind in kept else convert(value)


def _cells(items: list[Any]) -> Iterable[Any]:
    """A table's values, so that it is tested in one pass; any other list as it is."""
    is_table = items and type(items[0]) is list and set(map(type, items)) == {list}
    return chain.from_iterable(items) if is_table else items


def json_value(value: Any) -> Any:
    if type(value) is list and PLAIN_TYPES.issuperset(map(type, _cells(value))):
        floats = [cell for cell in _cells(value) if type(cell) is float]
        if math.isfinite(sum(floats)):
            return value
    return converted(value, _json_scalar, _JSON_TYPES)


def _json_scalar(value: Any) -> Any:
    if isinstance(value, float):
        return value if math.isfinite(value) else str(value)
    if isinstance(value, datetime.date | datetime.time | Duration):
        return value.isoformat()
    if isinstance(value, dict):
        return json_value(dict(value))
    return value.hex() if isinstance(value, bytes | bytearray) else str(value)
