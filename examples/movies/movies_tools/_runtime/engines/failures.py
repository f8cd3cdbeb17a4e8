"""Failures that read the same on every engine."""

from ..errors import ToolError
from ..plan import Query


def timed_out(query: Query) -> ToolError:
    undone = " Nothing was changed." if query.writes and not query.autocommit else ""
    limit = f" after {query.timeout_s:g} s" if query.timeout_s else ""
    return ToolError(
        "timeout", f"Stopped{limit}.{undone} Ask for less, or add filters."
    )


def too_large() -> ToolError:
    message = "This needs more rows than the database can hold at once. Add filters."
    return ToolError("too-many-rows", message)


def outcome_unknown() -> ToolError:
    message = (
        "The connection was lost, and the write may or may not have been made. "
        "Look in the graph before trying again."
    )
    return ToolError("outcome-unknown", message)
