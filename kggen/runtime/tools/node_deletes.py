"""`delete_node`."""

from typing import Any

from ..catalog import Call
from ..errors import ToolError
from ..plan import Plan, Query
from ..results import Answer
from .matching import checked, described, read_match, refusal, route_to


def delete_node(call: Call, arguments: Any) -> Plan[Answer]:
    table = call.catalog.node(arguments.label)
    match = read_match(
        table, arguments.match_properties, "match_properties", to_write=True
    )
    params = {"match": match.values, "detach": bool(arguments.detach)}
    deleted = yield Query(
        table.statements[f"delete {route_to(match)}"], params, writes=True
    )
    refused = refusal(deleted)
    if refused and refused.subject != match.argument:
        node = f"{table.name} {described(match.values)}"
        if refused.subject == "detach":
            message = (
                f"{node} has relationships. To delete them too, set detach to true."
            )
            raise ToolError("conflict", message)
        message = f"{node} has relationships outside the schema, which even detach may not delete."
        raise ToolError("refused", message)
    return Answer(*(yield from checked(call, deleted, match)))
