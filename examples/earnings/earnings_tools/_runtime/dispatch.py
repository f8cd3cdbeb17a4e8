"""From a tool's name and raw arguments to its plan."""

from collections.abc import Collection, Mapping
from typing import Any

from .catalog import Call, Catalog
from .engines.neo4j_values import to_driver
from .errors import ToolError
from .plan import Plan, Query
from .results import Answer
from .validation import parse_arguments, validate_model


def plan_call(
    call: Call, name: str, arguments: Any, offered: Collection[str]
) -> Plan[Answer]:
    tool = call.catalog.tool(name, offered)
    call.limits = tool.limits or call.limits
    return tool.plan(call, validate_model(tool.arguments, parse_arguments(arguments)))


def statement_for(
    catalog: Catalog, name: str, arguments: Any, bound: Mapping[str, Any] | None
) -> tuple[str, dict[str, Any]] | None:
    if not isinstance(name, str) or name not in catalog.tools:
        return None
    call = Call(catalog, catalog.limits, bound or {}, {}, bare=True)
    step = next(plan_call(call, name, arguments, catalog.tools), None)
    if not isinstance(step, Query) or not step.standalone:
        message = f"{name} is more than one statement. Use connect() and graph.call()."
        raise ToolError("needs-connection", message)
    return step.cypher, to_driver(dict(step.params))
