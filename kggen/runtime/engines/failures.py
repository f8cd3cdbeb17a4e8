"""Failures that read the same on every engine."""

import re

from ..errors import ToolError
from ..plan import Query
from ..vectors import masked_text

_NO_INDEX = (
    r"(?i)no such (fulltext|vector) schema index: (.*)"
    r"|no (fulltext|vector) index named '(.*?)'\."
)
_OTHER_DIMENSIONS = (
    r"(?i)query (?:vector|dimension)\D*(\d+)\D*?(?:indexed|store)\D*(\d+)"
)


def database_error(said: str) -> ToolError:
    """The database's own words, unless there is a fix to name."""
    if found := re.search(_NO_INDEX, said):
        kind, name = (part for part in found.groups() if part is not None)
        message = (
            f'The database has no {kind.lower()} index "{name}". The program must run '
            "setup(), which creates those that the manifest declares."
        )
        return ToolError("unavailable", message)
    if found := re.search(_OTHER_DIMENSIONS, said):
        message = (
            f"The query's vector has {found[1]} dimensions, and the index has "
            f"{found[2]}. The program must use the model that made the stored vectors, "
            "or drop the index and run setup()."
        )
        return ToolError("unavailable", message)
    return ToolError("database", masked_text(said, least=3))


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
