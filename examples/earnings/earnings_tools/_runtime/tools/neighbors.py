"""`find_neighbors`: the relationships of one node, and the nodes at their other ends."""

from typing import Any

from ..catalog import Call
from ..errors import invalid, listed
from ..plan import Plan, Query
from ..results import Answer
from ..tables import NodeTable
from .matching import checked, read_match, route_to

COLUMNS = ("type", "direction", "properties", "label", "node", "_error", "_found")


def find_neighbors(call: Call, arguments: Any, **window: Any) -> Plan[Answer]:
    table = call.catalog.node(arguments.label)
    match = read_match(table, arguments.match_properties, "match_properties")
    size, offset = call.page_size(arguments.limit), arguments.offset or 0
    params = {
        "match": match.values,
        **types_to_follow(table, arguments.relationship_type, arguments.direction),
        **window,
        "offset": offset,
        "limit": call.fetch_size(size),
    }
    cypher = table.statements[f"neighbors {route_to(match)}"]
    found = yield from checked(
        call, (yield Query(cypher, params, columns=COLUMNS)), match
    )
    for row in found.rows:  # each engine has its own order for a map's keys
        row[2] = {
            name: row[2][name] for name in call.catalog.relationship(row[0]).types
        }
        row[4] = {name: row[4][name] for name in call.catalog.node(row[3]).columns}
    is_asked = arguments.limit is not None
    return Answer.page(found, size, offset=offset, asked_for_page=is_asked)


def types_to_follow(
    table: NodeTable, only: str | None, direction: str | None
) -> dict[str, list[str]]:
    outgoing = [name for name in table.outgoing if only in (None, name)]
    incoming = [name for name in table.incoming if only in (None, name)]
    if only and not outgoing and not incoming:
        own = listed({**table.outgoing, **table.incoming})
        problem = f"{table.name} has no {only} relationships. It has: {own or 'none'}."
        raise invalid("relationship_type", problem)
    if (direction == "in" and outgoing and not incoming) or (
        direction == "out" and incoming and not outgoing
    ):
        other, subject = "out" if outgoing else "in", only or "every relationship"
        problem = f'from {table.name}, {subject} only goes "{other}". Use "{other}".'
        raise invalid("direction", problem)
    return {
        "outgoing": [] if direction == "in" else outgoing,
        "incoming": [] if direction == "out" else incoming,
    }
