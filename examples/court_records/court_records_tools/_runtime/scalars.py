"""The base class and the field types of argument models.

Pydantic's own coercions are too kind: it reads `true` as 1, and 2020 as a moment in
1970. So models are strict, and dates are read from ISO text alone.
"""

import datetime as dt
import re
from collections.abc import Callable
from typing import Annotated, Any

from pydantic import AfterValidator, BaseModel, ConfigDict, Field, PlainValidator
from pydantic_core import from_json

from . import values
from .errors import listed

MAX_TEXT_LENGTH = 1_000_000
MAX_NESTING = 32
INTEGERS = range(-(2**63), 2**63)

STRICT = ConfigDict(strict=True, allow_inf_nan=False, str_max_length=MAX_TEXT_LENGTH)


class Model(BaseModel):
    model_config = STRICT | ConfigDict(
        extra="forbid", defer_build=True, validate_default=True, protected_namespaces=()
    )


def _reader(expected: str) -> Callable[[Callable[[Any], Any]], PlainValidator]:
    """A validator from a function that gives None, or raises, for a wrong value."""

    def decorate(read: Callable[[Any], Any]) -> PlainValidator:
        def validate(value: Any) -> Any:
            try:
                result = read(value)
            except (ValueError, TypeError, OverflowError):
                result = None
            if result is None:
                raise ValueError(expected)
            return result

        return PlainValidator(validate)

    return decorate


def _moment(value: Any) -> dt.datetime | None:
    # fromisoformat also takes 20170930 and week numbers, which nobody means.
    if isinstance(value, str) and re.match(r"\d{4}-\d\d-\d\d($|[T ])", value):
        return dt.datetime.fromisoformat(value)
    if type(value) is dt.date:
        return dt.datetime.combine(value, dt.time())
    return value if isinstance(value, dt.datetime) else None


def _clock(value: Any) -> dt.time | None:
    if isinstance(value, str) and re.match(r"\d\d:\d\d", value):
        return dt.time.fromisoformat(value)
    return value if isinstance(value, dt.time) else None


@_reader("a date such as 2024-01-31")
def _date(value: Any) -> dt.date | None:
    moment = _moment(value)
    return moment.date() if moment and moment.time() == dt.time() else None


@_reader("a date and time such as 2024-01-31T09:30:00Z")
def _datetime(value: Any) -> dt.datetime | None:
    moment = _moment(value)
    return moment and moment.replace(tzinfo=moment.tzinfo or dt.UTC)


@_reader("a date and time with no zone, such as 2024-01-31T09:30:00")
def _local_datetime(value: Any) -> dt.datetime | None:
    moment = _moment(value)
    return moment if moment and moment.tzinfo is None else None


@_reader("a time such as 09:30:00Z")
def _time(value: Any) -> dt.time | None:
    clock = _clock(value)
    return clock and clock.replace(tzinfo=clock.tzinfo or dt.UTC)


@_reader("a time with no zone, such as 09:30:00")
def _local_time(value: Any) -> dt.time | None:
    clock = _clock(value)
    return clock if clock and clock.tzinfo is None else None


@_reader("an ISO 8601 duration such as P3DT4H")
def _duration(value: Any) -> values.Duration | None:
    if isinstance(value, dt.timedelta):
        return values.Duration(0, value.days, value.seconds, 1000 * value.microseconds)
    if not isinstance(value, values.Duration):
        value = values.Duration.fromisoformat(value)
    return value if all(abs(part) < 2**31 for part in value) else None


@_reader('a point such as {"latitude": 59.9, "longitude": 10.7}')
def _point(value: Any) -> values.Point | None:
    if isinstance(value, str):
        value = from_json(value)
    axes = next((axes for axes in values.POINT_AXES if set(axes) == set(value)), None)
    if not axes or any(isinstance(value[axis], bool) for axis in axes):
        return None
    point = values.Point({axis: float(value[axis]) for axis in axes})
    bounds = {"latitude": 90, "longitude": 180}
    is_real = all(abs(n) <= bounds.get(axis, 1e300) for axis, n in point.items())
    return point if is_real else None


def _is_storable(value: Any) -> bool:
    if isinstance(value, str):
        return len(value.encode()) <= MAX_TEXT_LENGTH
    if isinstance(value, float):
        return value - value == 0  # neither NaN nor infinite
    if isinstance(value, int):
        return value in INTEGERS
    return isinstance(value, dt.date | dt.time | values.Duration | values.Point)


@_reader("text, a number, a boolean, or a list of one of these")
def _property_value(value: Any) -> Any:
    items = value if isinstance(value, list) else [value]
    kinds = {float if type(item) is int else type(item) for item in items}
    return value if len(kinds) <= 1 and all(map(_is_storable, items)) else None


def _is_data(value: Any, levels: int = MAX_NESTING) -> bool:
    if isinstance(value, dict):
        if not all(isinstance(key, str) for key in value):
            return False
        value = [*value, *value.values()]
    if isinstance(value, list):
        return levels > 0 and all(_is_data(item, levels - 1) for item in value)
    return value is None or _is_storable(value)


@_reader(f"JSON nested at most {MAX_NESTING} deep, with finite 64-bit numbers")
def _data(value: Any) -> Any:
    return value if _is_data(value) else None


@_reader("a number")
def _number(value: Any) -> Any:
    return value if type(value) in (int, float) and _is_storable(value) else None


def one_of(*members: Any) -> AfterValidator:
    """For an enum of dates or floats, which Literal cannot hold."""

    def validate(value: Any) -> Any:
        if values.json_value(value) not in members:
            raise ValueError(f"one of {listed(members)}")
        return value

    return AfterValidator(validate)


Integer = Annotated[int, Field(ge=INTEGERS.start, lt=INTEGERS.stop)]
# Cypher divides integers as integers, so one must not turn into a float.
Number = Annotated[float, _number]
Date = Annotated[dt.date, _date]
DateTime = Annotated[dt.datetime, _datetime]
LocalDateTime = Annotated[dt.datetime, _local_datetime]
Time = Annotated[dt.time, _time]
LocalTime = Annotated[dt.time, _local_time]
Duration = Annotated[values.Duration, _duration]
Point = Annotated[values.Point, _point]
PropertyValue = Annotated[Any, _property_value]
Data = Annotated[Any, _data]

FIELD_TYPES: dict[str, Any] = {
    "string": str,
    "integer": Integer,
    "float": float,
    "boolean": bool,
    "date": Date,
    "datetime": DateTime,
    "local_datetime": LocalDateTime,
    "time": Time,
    "local_time": LocalTime,
    "duration": Duration,
    "point": Point,
    "any": PropertyValue,
}
