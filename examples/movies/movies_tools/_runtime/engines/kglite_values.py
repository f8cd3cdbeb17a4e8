"""Values to and from KGLite."""

import datetime
from typing import Any

from .. import values
from ..values import PLAIN_TYPES
from .kglite_dialect import SPECIAL_NAMES, Rename, public_name

_NODE = {"id", "labels", "properties"}
_RELATIONSHIP = {"id", "start", "end", "type", "properties"}
_PATH = {"nodes", "relationships"}
_DURATION = {"months", "days", "seconds"}
_POINTS = [set(axes) for axes in values.POINT_AXES]
_DAY_S = 86_400


def to_store(value: Any, rename: Rename, rename_value: Rename) -> Any:
    """`rename` is for the keys of maps, and `rename_value` for a `PropertyName`."""
    if isinstance(value, dict):
        return {
            rename(key): (
                v if type(v) in PLAIN_TYPES else to_store(v, rename, rename_value)
            )
            for key, v in value.items()
        }
    if isinstance(value, values.Duration):
        return _duration(value)
    if isinstance(value, list | tuple):
        return [
            v if type(v) in PLAIN_TYPES else to_store(v, rename, rename_value)
            for v in value
        ]
    return rename_value(value) if isinstance(value, values.PropertyName) else value


def _duration(value: values.Duration) -> Any:
    """KGLite takes a duration only as a timedelta. What that would change stays a map."""
    microseconds, finer = divmod(value.nanoseconds, 1000)
    if (
        value.months
        or finer
        or not (0 <= value.seconds < _DAY_S and 0 <= value.days < 10**9)
    ):
        return value._asdict()
    return datetime.timedelta(value.days, value.seconds, microseconds)


def from_store(value: Any, renamed: bool) -> Any:
    if type(value) is list:
        return [v if type(v) in PLAIN_TYPES else from_store(v, renamed) for v in value]
    if type(value) is not dict:
        return value
    keys = value.keys()
    if keys == _NODE:
        properties = _map(value["properties"], renamed)
        return values.Node(str(value["id"]), tuple(value["labels"]), properties)
    if keys == _RELATIONSHIP:
        properties = _map(value["properties"], renamed)
        return values.Relationship(str(value["start"]), value["type"], properties)
    if keys - {"nanoseconds"} == _DURATION and all(
        type(v) is int for v in value.values()
    ):
        return values.Duration.of(**value)
    entries = _map(value, renamed)
    if keys == _PATH and _holds_nodes(entries["nodes"]):
        return values.Path(**entries)
    is_point = keys in _POINTS and all(type(v) is float for v in value.values())
    return values.Point(value) if is_point else entries


def _holds_nodes(value: Any) -> bool:
    return isinstance(value, list) and any(isinstance(v, values.Node) for v in value)


def _map(entries: dict[str, Any], renamed: bool) -> dict[str, Any]:
    if not renamed:
        return {key: from_store(v, renamed) for key, v in entries.items()}
    # Every name of the user's has a suffix, so one without is the engine's own.
    return {
        public_name(key): v if type(v) in PLAIN_TYPES else from_store(v, renamed)
        for key, v in entries.items()
        if key not in SPECIAL_NAMES
    }
