"""Failures that read the same on every engine."""

import re

from ..errors import ToolError
from ..plan import Query
from ..vectors import masked_text

_NO_INDEX = (
    r"(?i)no such (fulltext|vector) schema index: (.*)"
    r"|no (fulltext|vector) index named '(.*?)'\."
)
# As Neo4j 5, later releases and KGLite put it.
_OTHER_DIMENSIONS = (
    r"vector has (?P<given>\d+) dimensions, but indexed vectors have (?P<held>\d+)",
    r"dimensionality of (?P<held>\d+), but the provided vector has dimension (?P<given>\d+)",
    r"Query dimension (?P<given>\d+) does not match store dimension (?P<held>\d+)",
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
    for pattern in _OTHER_DIMENSIONS:
        if found := re.search(pattern, said):
            message = (
                f"The query's vector has {found['given']} dimensions, and the index has "
                f"{found['held']}. The program must use the model that made the stored "
                "vectors, or drop the index and run setup()."
            )
            return ToolError("unavailable", message)
    return ToolError("database", masked_text(said, least=3))


def timed_out(query: Query) -> ToolError:
    undone = " Nothing was changed." if query.writes and not query.autocommit else ""
    limit = f" after {query.timeout_s:g} s" if query.timeout_s else ""
    return ToolError(
        "timeout", f"Stopped{limit}.{undone} Ask for less, or add filters."
    )


def still_connected() -> ToolError:
    message = "A node that has relationships cannot be deleted. Nothing was changed."
    return ToolError("conflict", message)


def too_large() -> ToolError:
    message = "This needs more rows than the database can hold at once. Add filters."
    return ToolError("too-many-rows", message)


def outcome_unknown() -> ToolError:
    message = (
        "The connection was lost, and the write may or may not have been made. "
        "Look in the graph before trying again."
    )
    return ToolError("outcome-unknown", message)
