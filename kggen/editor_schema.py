"""The manifest's JSON Schema, for completion and hints in editors.

An editor types a bare `2024`, `yes` or empty value by YAML's rules, and kggen by the
field that takes it. So each field also accepts what its text may have become.
"""

from typing import Any

from pydantic.json_schema import GenerateJsonSchema, JsonSchemaValue
from pydantic_core import core_schema

from kggen.manifest.model import HandwrittenTool, Manifest, Temporal

_FLAG = r"^([Yy]([Ee][Ss])?|[Nn][Oo]?|[Oo]([Nn]|[Ff][Ff])|[Tt]([Rr][Uu][Ee])?|[Ff]([Aa][Ll][Ss][Ee])?)$"
_BOUNDS = {"gt": "exclusiveMinimum", "le": "maximum"}
_NUMBER = r"^[-+]?\.?[0-9][0-9_.]*([eE][-+]?[0-9]+)?$"


class _AsYamlReadsIt(GenerateJsonSchema):
    def str_schema(self, schema: core_schema.StringSchema) -> JsonSchemaValue:
        return super().str_schema(schema) | {"type": ["string", "number", "boolean"]}

    def bool_schema(self, schema: core_schema.BoolSchema) -> JsonSchemaValue:
        return {"type": ["boolean", "string", "integer"], "pattern": _FLAG}

    def int_schema(self, schema: core_schema.IntSchema) -> JsonSchemaValue:
        as_text = {"type": ["integer", "string"], "pattern": _NUMBER}
        return super().int_schema(schema) | as_text

    def float_schema(self, schema: core_schema.FloatSchema) -> JsonSchemaValue:
        as_text = {"type": ["number", "string"], "pattern": _NUMBER}
        return super().float_schema(schema) | as_text

    def literal_schema(self, schema: core_schema.LiteralSchema) -> JsonSchemaValue:
        members = schema["expected"]
        return {"enum": [*members, *([None] if "null" in members else [])]}

    def default_schema(self, schema: core_schema.WithDefaultSchema) -> JsonSchemaValue:
        field = super().default_schema(schema)
        # Pydantic leaves its own names on the bounds of a union.
        field = {_BOUNDS.get(key, key): value for key, value in field.items()}
        default = field.pop("default", None)
        is_telling = default not in (None, "", [], {}) and not isinstance(default, dict)
        return _or_empty(field) | ({"default": default} if is_telling else {})

    def model_schema(self, schema: core_schema.ModelSchema) -> JsonSchemaValue:
        section = super().model_schema(schema)
        if schema["cls"] is Temporal:
            entity = section["properties"]["entity"]
            section["properties"]["entity"] = {"anyOf": [entity, entity["items"]]}
        if schema["cls"] is HandwrittenTool:  # KGLite's lists them by name
            by_name = {"type": "object", "additionalProperties": {"type": "object"}}
            section["properties"]["parameters"]["anyOf"].append(by_name)
        return section if schema["cls"] is Manifest else _or_empty(section)

    def field_title_should_be_set(self, schema: Any) -> bool:
        return False


def _or_empty(schema: JsonSchemaValue) -> JsonSchemaValue:
    """A key with nothing after it is as good as absent."""
    if "anyOf" in schema and {"type": "null"} not in schema["anyOf"]:
        return schema | {"anyOf": [*schema["anyOf"], {"type": "null"}]}
    if kinds := schema.get("type"):
        return schema | {
            "type": [*([kinds] if isinstance(kinds, str) else kinds), "null"]
        }
    return schema


def manifest_schema() -> JsonSchemaValue:
    schema = Manifest.model_json_schema(schema_generator=_AsYamlReadsIt)
    title = {"title": "kggen manifest"}
    return {"$schema": _AsYamlReadsIt.schema_dialect} | schema | title
