"""`ping`, which answers even while the database is down."""

from typing import Any

from ..catalog import Call
from ..errors import shorten
from ..plan import Plan, Query
from ..results import Answer
from .graph_schema import TextAnswer


def ping(call: Call, arguments: Any) -> Plan[Answer]:
    # A character takes up to four bytes.
    message = shorten(arguments.message or "pong", call.limits.max_bytes // 4)
    if call.bare:
        yield Query("RETURN $message AS message", {"message": message})
    return TextAnswer(["message"], [[message]])
