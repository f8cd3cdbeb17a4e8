"""The driver's exceptions as errors that a model can act on."""

from neo4j import exceptions

from ..errors import ToolError, shorten
from ..plan import Query
from .failures import (
    database_error,
    outcome_unknown,
    still_connected,
    timed_out,
    too_large,
)

# The driver raises plain ValueError, TypeError and OverflowError for odd parameters.
DRIVER_ERRORS = (
    exceptions.Neo4jError,
    exceptions.DriverError,
    OSError,
    ValueError,
    TypeError,
    OverflowError,
)

_CONTENTION = ("DeadlockDetected", "EntityNotFound", "Outdated")
_OUT_OF_SERVICE = (
    "DatabaseUnavailable",
    "Cluster.",
    "ForbiddenOnReadOnly",
    "DatabaseNotFound",
)


class Retryable(ToolError):
    """A failure that changed nothing, and may not happen again."""

    tries = 3


class Contended(Retryable):
    tries = 30


def failure(error: BaseException, query: Query, overdue: bool = False) -> ToolError:
    """`overdue` means that the connection was cut because the time was up."""
    code = getattr(error, "code", None) or ""
    said = shorten(getattr(error, "message", None) or str(error), 400)
    is_lost = isinstance(
        error, exceptions.ServiceUnavailable | exceptions.SessionExpired | OSError
    )
    never_sent = "Couldn't connect" in said or "Unable to retrieve routing" in said
    if isinstance(error, exceptions.IncompleteCommit) or (
        query.autocommit and is_lost and not never_sent
    ):
        return outcome_unknown()
    if overdue or "TransactionTimedOut" in code or "LockClientStopped" in code:
        return timed_out(query)
    if isinstance(error, exceptions.ConnectionAcquisitionTimeoutError):
        return ToolError("unavailable", "The database does not answer.")
    if code.startswith("Neo.ClientError.Security."):
        if "Forbidden" in code:
            return ToolError("refused", said)
        message = "The database refused the login. Check the user name and password."
        return ToolError("unavailable", message)
    if "ConstraintValidationFailed" in code:
        if "still has relationships" in said:
            return still_connected()
        return ToolError("conflict", f"{said}. Nothing was changed.")
    if "AccessMode" in code:
        return ToolError("refused", "This tool only reads, and the statement writes.")
    if "Memory" in code:
        return too_large()
    is_repeatable = not query.autocommit and not query.sink
    if is_repeatable and any(kind in code for kind in _CONTENTION):
        return Contended(
            "conflict", "Other writers kept this one from its turn. Try again."
        )
    if is_lost or any(kind in code for kind in _OUT_OF_SERVICE):
        message = f"The database cannot be reached: {said.splitlines()[0]}"
        return (Retryable if is_repeatable else ToolError)("unavailable", message)
    return database_error(said)
