"""Arguments that must pick out exactly one node, and what to say when they do not."""

from collections.abc import Iterable, Mapping
from contextlib import suppress
from typing import Any, NamedTuple

from pydantic_core import to_json

from ..catalog import Call
from ..errors import ToolError, invalid, shorten
from ..plan import Plan, Table
from ..repair import unique_keys
from ..tables import NodeTable, PropertyTable
from ..validation import read_value
from ..values import PropertyName, json_value
from .filters import Condition
from .search import search_query

CANDIDATES = 5


class Match(NamedTuple):
    table: NodeTable
    argument: str
    values: dict[str, Any]


class Refusal(NamedTuple):
    """A statement's guard failed: `_error` is "code: subject, and more words"."""

    code: str
    subject: str
    found: Any
    row: dict[str, Any]


def read_properties(
    table: PropertyTable, given: Mapping[str, Any], argument: str
) -> dict[str, Any]:
    """Values to look for, under their declared names."""
    named = ((table.property(key, argument), value) for key, value in given.items())
    return unique_keys(
        [(name, table.comparable(name, v, f"{argument}.{name}")) for name, v in named]
    )


def read_match(
    table: NodeTable, given: Mapping[str, Any], argument: str, *, to_write: bool = False
) -> Match:
    if not given:
        example = next(iter(table.key or table.columns))
        raise invalid(
            argument, f'cannot be empty. Name one node, as in {{"{example}": ...}}.'
        )
    if table.key or "_id" not in given:
        return Match(table, argument, read_properties(table, given, argument))
    others = {key: value for key, value in given.items() if key != "_id"}
    if to_write and not others and table.types:
        raise invalid(argument, "ids are reused, so give a property beside _id.")
    identity = {"_id": read_value(given["_id"], "string", f"{argument}._id")}
    return Match(table, argument, identity | read_properties(table, others, argument))


def route(keyed: Iterable[tuple[NodeTable, Mapping[str, Any]]]) -> str:
    """Which of an operation's two statements to run."""
    has_keys = all(
        t.key and all(name in values for name in t.key) for t, values in keyed
    )
    return "by key" if has_keys else "by any properties"


def route_to(match: Match) -> str:
    return route([(match.table, match.values)])


def checked(call: Call, table: Table, *matches: Match) -> Plan[Table]:
    """A guarded statement's rows, less the guard's columns; or its refusal, raised."""
    if refused := refusal(table):
        for match in matches:
            if match.argument == refused.subject:
                raise (yield from match_error(call, match, refused))
    return without_guard(table)


def refusal(table: Table) -> Refusal | None:
    row = dict(zip(table.columns, table.rows[0], strict=True)) if table.rows else {}
    if not row.get("_error"):
        return None
    code, subject, *_ = row["_error"].split()
    return Refusal(code.removesuffix(":"), subject, row.get("_found"), row)


def without_guard(table: Table) -> Table:
    end = table.columns.index("_error")
    return Table(table.columns[:end], [row[:end] for row in table.rows])


def match_error(call: Call, match: Match, refused: Refusal) -> Plan[ToolError]:
    label, wanted = match.table.name, described(match.values)
    if refused.code == "ambiguous":
        message = (
            f"{match.argument}: several {label} nodes match {wanted}, such as "
            f"{candidates(refused.found)}. Name exactly one."
        )
        return ToolError("ambiguous", message)
    near = yield from _near_misses(call, match)
    advice = f"Similar: {candidates(near)}." if near else "Search for it first."
    return ToolError(
        "not-found", f"{match.argument}: no {label} matches {wanted}. {advice}"
    )


def _near_misses(call: Call, match: Match) -> Plan[list[dict[str, Any]]]:
    """Nodes that hold the text that was given or, failing that, one of its words."""
    table = match.table
    texts = [n for n in (*table.key, *match.values) if table.types.get(n) == "string"]
    name = next((n for n in texts if match.values.get(n, "").strip()), None)
    if name is None:
        return []
    text = match.values[name].strip()
    words = sorted((w for w in text.split() if len(w) > 2), key=len, reverse=True)
    for part in dict.fromkeys([text, *words[:2]]):
        test = Condition(property=PropertyName(name), op="contains", value=part)
        with suppress(ToolError):
            found = yield search_query(call, table, [test], None, 0, CANDIDATES)
            shown = dict.fromkeys([*(table.key or ["_id"]), *match.values])
            if found.rows:
                return [{key: row[key] for key in shown} for row in found.dicts()]
    return []


def described(values: Mapping[str, Any], width: int = 120) -> str:
    present = {key: value for key, value in values.items() if value is not None}
    return shorten(to_json(json_value(present)).decode(), width)


def candidates(found: list[dict[str, Any]]) -> str:
    return shorten(", ".join(sorted(described(c, 90) for c in found[:CANDIDATES])), 280)
