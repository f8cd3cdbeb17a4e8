"""The types that a property may have, and their other spellings."""

import re

SCALAR_TYPES = (
    "string",
    "integer",
    "float",
    "boolean",
    "date",
    "datetime",
    "local_datetime",
    "time",
    "local_time",
    "duration",
    "point",
    "vector",
    "any",
)

# Keyed without case, spaces and underscores.
_SPELLINGS = {name.replace("_", ""): name for name in SCALAR_TYPES} | {
    "str": "string",
    "int": "integer",
    "bool": "boolean",
    "zoneddatetime": "datetime",
    "zonedtime": "time",
    "timedelta": "duration",
    "list": "list<any>",
}


def canonical_type(spelling: str) -> str | None:
    """`list<string>` for `LIST<STRING NOT NULL>` or `list[str]`; None if no type."""
    squeezed = re.sub(r"[\s_]", "", spelling).lower().replace("notnull", "")
    if listed := re.fullmatch(r"list[<\[](\w+)[>\]]", squeezed):
        element = _SPELLINGS.get(listed[1])
        # No engine stores a list of lists.
        is_storable = element in SCALAR_TYPES and element != "vector"
        return f"list<{element}>" if is_storable else None
    return _SPELLINGS.get(squeezed)
