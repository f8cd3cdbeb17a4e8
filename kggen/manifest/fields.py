"""The kinds of field that the manifest's sections share."""

import json
import re
from typing import Annotated, Any

from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    model_validator,
)
from pydantic_core import PydanticCustomError

from kggen.manifest.document import Unquoted
from kggen.manifest.types import SCALAR_TYPES, canonical_type
from kggen.runtime.errors import nearest

MAX_NAME_LENGTH = 200

_FLAGS = dict.fromkeys(["true", "yes", "on"], True) | dict.fromkeys(
    ["false", "no", "off"], False
)


class Section(BaseModel):
    """A map in the manifest. A key with nothing after it is as good as absent."""

    model_config = ConfigDict(
        extra="forbid", use_attribute_docstrings=True, allow_inf_nan=False
    )

    @model_validator(mode="before")
    @classmethod
    def _drop_empty(cls, data: Any) -> Any:
        if not isinstance(data, dict):
            return {} if data is None else data
        known = {field.alias or name for name, field in cls.model_fields.items()}
        return {k: v for k, v in data.items() if v is not None or k not in known}


def suggest(name: str, names: Any, otherwise: str) -> str:
    guess = nearest(name, names)
    return f'did you mean "{guess}"?' if guess else otherwise


def as_json(value: Any) -> Any:
    """Read bare scalars as JSON would, for a field whose type is not declared."""
    if isinstance(value, list):
        return [as_json(item) for item in value]
    if isinstance(value, dict):
        return {key: as_json(item) for key, item in value.items()}
    if not isinstance(value, Unquoted):
        return value
    try:
        return json.loads(value, parse_constant=str)
    except ValueError:
        return str(value)


def as_flag(value: Any) -> Any:
    is_bare = isinstance(value, Unquoted)
    return _FLAGS.get(value.lower(), str(value)) if is_bare else value


def _as_list(value: Any) -> Any:
    return value if isinstance(value, list | tuple) else [value]


def _known_type(spelling: str) -> str:
    if known := canonical_type(spelling):
        return known
    names = [*SCALAR_TYPES, *(f"list<{t}>" for t in SCALAR_TYPES if t != "vector")]
    meant = re.sub(r"^(\w+)\[\]$|^(?:array|set)[<\[](\w+).$", r"list<\1\2>", spelling)
    advice = suggest(
        canonical_type(meant) or meant,
        names,
        f"use one of {', '.join(SCALAR_TYPES)}, list<T>",
    )
    context = {"name": spelling, "suggestion": advice}
    raise PydanticCustomError("unknown-type", '"{name}" is not a type', context)


OneOrMany = BeforeValidator(_as_list)
Names = Annotated[
    list[str], BeforeValidator(_as_list, json_schema_input_type=str | list[str])
]
FlagOrName = Annotated[bool | str, BeforeValidator(as_flag)]
TypeName = Annotated[
    str, AfterValidator(_known_type), Field(examples=[*SCALAR_TYPES, "list<string>"])
]
Number = int | float
Count = Annotated[int, Field(ge=0, lt=2**31)]
Positive = Annotated[int, Field(ge=1, lt=2**31)]
