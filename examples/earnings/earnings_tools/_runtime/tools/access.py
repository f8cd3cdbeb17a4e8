"""The quickest way to the nodes that meet some conditions."""

import datetime as dt
import sys
from typing import Any, Literal, NamedTuple

from ..scalars import INTEGERS
from ..tables import NodeTable
from .filters import Condition

_PAST_ALL_TEXT = chr(sys.maxunicode) * 4

# The types that have range statements, and what stands in for an open end.
EXTREMES: dict[str, tuple[Any, Any]] = {
    "string": ("", _PAST_ALL_TEXT),
    "integer": (INTEGERS[0], INTEGERS[-1]),
    "float": (float("-inf"), float("inf")),
    "date": (dt.date.min, dt.date.max),
    "datetime": (
        dt.datetime.min.replace(tzinfo=dt.UTC),
        dt.datetime.max.replace(tzinfo=dt.UTC),
    ),
    "local_datetime": (
        dt.datetime.combine(dt.date.min, dt.time.min),
        dt.datetime.combine(dt.date.max, dt.time.max),
    ),
}


class Access(NamedTuple):
    """`params` hold `key`, `values`, or `low` and `high`; and `filters` for the rest."""

    kind: Literal["key", "values", "range", "scan"]
    property: str | None
    params: dict[str, Any]


def best_access(table: NodeTable, conditions: list[Condition]) -> Access:
    if len(table.key) > 1:
        key = {str(c["property"]): c["value"] for c in conditions if c["op"] == "eq"}
        if key.keys() >= set(table.key):
            values = {name: key[name] for name in table.key}
            return Access("key", None, {"key": values, "filters": conditions})
    for name in table.indexed:
        for used in conditions:
            if used["property"] == name and used["op"] in ("eq", "in"):
                wanted = used["value"] if used["op"] == "in" else [used["value"]]
                rest = [c for c in conditions if c is not used]
                return Access("values", name, {"values": wanted, "filters": rest})
    for name in table.indexed:
        if table.types[name] in EXTREMES and (found := _range(table, name, conditions)):
            return found
    return Access("scan", None, {"filters": conditions})


def _range(table: NodeTable, name: str, conditions: list[Condition]) -> Access | None:
    """The range only narrows the search. The conditions still decide."""
    own = [(c["op"], c["value"]) for c in conditions if c["property"] == name]
    lows = [value for op, value in own if op in ("gt", "gte", "starts_with")]
    highs = [value for op, value in own if op in ("lt", "lte")]
    highs += [value + _PAST_ALL_TEXT for op, value in own if op == "starts_with"]
    if not lows and not highs:
        return None
    least, greatest = EXTREMES[table.types[name]]
    bounds = {"low": max(lows, default=least), "high": min(highs, default=greatest)}
    return Access("range", name, {**bounds, "filters": conditions})
