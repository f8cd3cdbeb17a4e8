"""`find_neighbors` and `find_path` in a graph whose relationships hold for a time."""

from dataclasses import dataclass
from typing import Any

from ..catalog import Call
from ..plan import Plan, Query
from ..results import Answer
from .matching import read_match, route_to
from .neighbors import find_neighbors, types_to_follow
from .paths import FindPath
from .validity import SEE_ALL, Window, read_as_of


def neighbors_as_of(call: Call, arguments: Any) -> Plan[Answer]:
    when = read_as_of(arguments.as_of)
    answer = yield from find_neighbors(call, arguments, **when.params)
    is_told = not when.is_open and not call.typed
    left_out = (yield from _left_out(call, arguments, when)) if is_told else None
    answer.note = when.note(left_out)
    return answer


def _left_out(call: Call, arguments: Any, when: Window) -> Plan[int]:
    table = call.catalog.node(arguments.label)
    match = read_match(table, arguments.match_properties, "match_properties")
    cypher = table.statements.by_name.get(f"facts left out {route_to(match)}")
    if cypher is None:  # no relationship of this label has dates
        return 0
    types = types_to_follow(table, arguments.relationship_type, arguments.direction)
    counted = yield Query(cypher, {"match": match.values, **types, **when.params})
    return int(counted.rows[0][0])


@dataclass(frozen=True)
class PathAsOf:
    search: FindPath

    def __call__(self, call: Call, arguments: Any) -> Plan[Answer]:
        when = read_as_of(arguments.as_of)
        answer = yield from self.search(call, arguments, **when.params)
        note = when.note()
        if not answer.rows and not when.is_open and not call.typed:
            ever = yield from self.search(call, arguments, **Window().params)
            note = f"As of {when}. " + (
                f"There is one through facts that hold only at other times. {SEE_ALL}"
                if ever.rows
                else "There is none at any other time either."
            )
        answer.note = f"{answer.note} {note}".strip()
        return answer
