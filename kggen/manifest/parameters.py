"""The JSON Schema keywords that a hand-written tool may declare. All are enforced."""

from typing import Annotated, Any, Literal

from pydantic import BeforeValidator, ConfigDict, Field
from pydantic.alias_generators import to_camel

from kggen.manifest.fields import Count, Names, Number, Section

JsonType = Literal["string", "integer", "number", "boolean", "array", "object", "null"]


def _as_type_list(value: Any) -> Any:
    types = value if isinstance(value, list) else [value]
    return ["null" if name is None else name for name in types]


class Parameter(Section):
    model_config = ConfigDict(alias_generator=to_camel)

    type: Annotated[
        list[JsonType],
        BeforeValidator(
            _as_type_list, json_schema_input_type=JsonType | list[JsonType]
        ),
    ] = []
    description: str | None = None
    title: str | None = None
    examples: list[Any] = []
    format: str | None = None
    """date, date-time, local-date-time, time, local-time, duration, point, uuid,
    lucene (escaped for a full-text query) or embedding (bound as its vector)."""
    default: Any = None
    enum: Annotated[list[Any], Field(min_length=1)] | None = None
    minimum: Number | None = None
    maximum: Number | None = None
    exclusive_minimum: Number | None = None
    exclusive_maximum: Number | None = None
    multiple_of: Annotated[Number, Field(gt=0)] | None = None
    min_length: Count | None = None
    max_length: Count | None = None
    pattern: str | None = None
    items: "Parameter | None" = None
    min_items: Count | None = None
    max_items: Count | None = None
    properties: "dict[str, Parameter]" = {}
    required: Names | None = None
    additional_properties: "bool | Parameter | None" = None
