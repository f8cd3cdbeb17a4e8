"""Values to and from the Neo4j driver, which is imported only if one needs it."""

import datetime
from typing import Any

from .. import values


def to_driver(params: dict[str, Any]) -> dict[str, Any]:
    bound: dict[str, Any] = values.converted(params, _to_driver)
    return bound


def _to_driver(value: Any) -> Any:
    if isinstance(value, values.PropertyName):
        return str(value)
    if isinstance(value, datetime.time) and value.tzinfo:
        # The driver asks a time's zone for its offset in a way that only pytz answers.
        import pytz  # type: ignore[import-untyped, unused-ignore]

        offset = value.utcoffset() or datetime.timedelta()
        return value.replace(tzinfo=pytz.FixedOffset(offset.total_seconds() // 60))
    if isinstance(value, datetime.datetime) and hasattr(value.tzinfo, "key"):
        # The driver hands a ZoneInfo its own kind of datetime, which can crash Python.
        import pytz

        return value.astimezone(pytz.timezone(str(value.tzinfo)))
    if isinstance(value, values.Duration):
        from neo4j.time import Duration

        return Duration(**value._asdict())
    if isinstance(value, values.Point):
        from neo4j.spatial import CartesianPoint, WGS84Point

        axes = next(axes for axes in values.POINT_AXES if set(axes) == set(value))
        kind = CartesianPoint if "x" in value else WGS84Point
        return kind(value[axis] for axis in axes)
    return value
