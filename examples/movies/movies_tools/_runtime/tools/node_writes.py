"""`create_node`, `bulk_create_nodes` and `update_node`."""

from collections.abc import Sequence
from typing import Any

from ..catalog import Call
from ..errors import ToolError, invalid
from ..plan import Plan, Query, Table
from ..repair import means_absent, unique_keys
from ..results import Answer
from ..tables import NodeTable
from ..validation import plain, validate_model
from .matching import candidates, checked, described, read_match, refusal, route_to


def create_node(call: Call, arguments: Any) -> Plan[Answer]:
    table = call.catalog.node(arguments.label)
    item = plain(validate_model(table.model, arguments.properties, "properties"))
    created = yield from _create(call, table, "create one", [item])
    return Answer(*created, label=table.name)


def bulk_create_nodes(call: Call, arguments: Any) -> Plan[Answer]:
    table = call.catalog.node(arguments.label)
    items = [
        plain(validate_model(table.model, item, f"items[{index}]"))
        for index, item in enumerate(arguments.items)
    ]
    for _, names in table.unique:
        _refuse_repeats(items, names)
    return Answer(*(yield from _create(call, table, "create many", items)))


def update_node(call: Call, arguments: Any) -> Plan[Answer]:
    table = call.catalog.node(arguments.label)
    match = read_match(
        table, arguments.match_properties, "match_properties", to_write=True
    )
    changes = _changes(call, table, arguments.properties, arguments.remove or ())
    family = [table, *map(call.catalog.node, table.descendants)]
    relied_on = [
        u for t in family for u in t.unique if not changes.keys().isdisjoint(u[1])
    ]
    updated = yield Query(
        table.statements[f"update {route_to(match)}"],
        {"match": match.values, "changes": changes},
        writes=True,
        constraints=relied_on,
    )
    _refuse_clashes(table, updated)
    return Answer(*(yield from checked(call, updated, match)), label=table.name)


def _create(
    call: Call, table: NodeTable, statement: str, items: list[dict[str, Any]]
) -> Plan[Table]:
    cypher = table.statements[statement]
    created = yield Query(
        cypher, {"items": items}, writes=True, constraints=table.unique
    )
    _refuse_clashes(table, created)
    return (yield from checked(call, created))


def _refuse_clashes(table: NodeTable, written: Table) -> None:
    refused = refusal(written)
    if refused and refused.code == "conflict":
        message = (
            f"{table.name} {candidates(refused.found)} already exists. "
            "Nothing was changed."
        )
        raise ToolError("conflict", message)


def _refuse_repeats(items: list[dict[str, Any]], names: tuple[str, ...]) -> None:
    first_at: dict[tuple[Any, ...], int] = {}
    for index, item in enumerate(items):
        values = tuple(_hashable(item.get(name)) for name in names)
        if None not in values and (first := first_at.setdefault(values, index)) < index:
            shared = described({name: item[name] for name in names})
            message = f"items[{first}] and items[{index}] both have {shared}. Nothing was changed."
            raise ToolError("conflict", message)


def _hashable(value: Any) -> Any:
    return repr(value) if isinstance(value, list | dict) else value


def _changes(
    call: Call, table: NodeTable, given: dict[str, Any], remove: Sequence[str]
) -> dict[str, Any]:
    """New values, and None for each property to erase."""
    named = unique_keys(
        [(table.property(k, "properties"), v) for k, v in given.items()]
    )
    changes = {
        name: table.storable(name, value, f"properties.{name}")
        for name, value in named.items()
        if not means_absent(value, table.fields[name])
    }
    erased = [table.property(name, "remove") for name in remove]
    for name in erased:
        keys = (call.catalog.node(label).key for label in table.descendants)
        if name in table.required or any(name in key for key in keys):
            raise invalid("remove", f"{name} is required, so it cannot be removed.")
        if name in changes:
            raise invalid("remove", f"{name} is also in properties. Choose one.")
    if not changes and not erased:
        problem = "there is nothing to change. Null means absent; to erase, use remove."
        raise invalid("properties", problem)
    return changes | dict.fromkeys(erased)
