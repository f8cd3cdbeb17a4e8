"""`create_relationship`, `bulk_create_relationships` and `delete_relationship`."""

from collections.abc import Callable, Sequence
from typing import Any

from ..catalog import Call
from ..errors import ToolError
from ..plan import Plan, Query
from ..results import Answer
from ..tables import RelationshipTable
from ..validation import plain, validate_model
from .ends import choose_ends
from .matching import (
    Match,
    candidates,
    match_error,
    read_match,
    read_properties,
    refusal,
    route,
    without_guard,
)

PropertyReader = Callable[[RelationshipTable, dict[str, Any], str], dict[str, Any]]


def create_relationship(call: Call, arguments: Any) -> Plan[Answer]:
    return _write(call, arguments, "create", [arguments], "", _new_properties)


def bulk_create_relationships(call: Call, arguments: Any) -> Plan[Answer]:
    return _write(
        call, arguments, "create", arguments.items, "items[{}].", _new_properties
    )


def delete_relationship(call: Call, arguments: Any) -> Plan[Answer]:
    return _write(call, arguments, "delete", [arguments], "", read_properties)


def _new_properties(
    table: RelationshipTable, given: dict[str, Any], argument: str
) -> dict[str, Any]:
    properties: dict[str, Any] = plain(validate_model(table.model, given, argument))
    return properties


def _write(
    call: Call,
    arguments: Any,
    verb: str,
    given: Sequence[Any],
    prefix: str,
    read: PropertyReader,
) -> Plan[Answer]:
    table = call.catalog.relationship(arguments.rel_type)
    pair, source, target = choose_ends(call, table, arguments, given)
    items: list[dict[str, Any]] = []
    for index, item in enumerate(given):
        at = prefix.format(index)
        items.append(
            {
                "index": index,
                "source": read_match(
                    source, item.source_match, f"{at}source_match", to_write=True
                ).values,
                "target": read_match(
                    target, item.target_match, f"{at}target_match", to_write=True
                ).values,
                "properties": read(table, item.properties or {}, f"{at}properties"),
            }
        )
    declared = list(
        zip(map(call.catalog.node, pair), ("source", "target"), strict=True)
    )
    way = route((node, item[end]) for node, end in declared for item in items)
    params = {"items": items, "source_label": source.name, "target_label": target.name}
    cypher = table.statements[f"{verb} {way}, {pair[0]} to {pair[1]}"]
    written = yield Query(cypher, params, writes=True)
    refused = refusal(written)
    if refused is None:
        return Answer(*without_guard(written))
    if refused.subject == "properties":
        raise _no_single_relationship(table.name, refused.code, refused.found)
    index, end = refused.row.get("_item", 0), refused.subject.removesuffix("_match")
    argument = prefix.format(index) + refused.subject
    match = Match(source if end == "source" else target, argument, items[index][end])
    raise (yield from match_error(call, match, refused))


def _no_single_relationship(name: str, code: str, found: list[Any]) -> ToolError:
    if code == "ambiguous":
        message = f"Several {name} relationships match: {candidates(found)}. Give properties that pick one."
        return ToolError("ambiguous", message)
    others = f" These nodes have: {candidates(found)}." if found else ""
    return ToolError("not-found", f"No {name} relationship matches.{others}")
