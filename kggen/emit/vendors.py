"""A tool as each vendor takes it, checked against their published rules."""

import json
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from kggen.tools import shapes
from kggen.tools.shapes import Shape
from kggen.tools.tool import Tool

# Past this, a list of names costs more than it helps, and the prompt has them.
MOST_LISTED_NAMES = 100

_RULES = {
    "minimum": "At least {}.",
    "maximum": "At most {}.",
    "exclusiveMinimum": "More than {}.",
    "exclusiveMaximum": "Less than {}.",
    "multipleOf": "A multiple of {}.",
    "minLength": "At least {} character(s).",
    "maxLength": "At most {} character(s).",
    "pattern": "Matches {}.",
    "minItems": "At least {} item(s).",
    "maxItems": "At most {} item(s).",
    "enum": "One of {}.",
    "default": "Default {}.",
}
_STANDARD_FORMATS = ("date", "date-time", "time", "duration")
_FORMAT_HINTS = {
    "date": "YYYY-MM-DD.",
    "date-time": "ISO 8601, such as 2024-01-31T09:30:00Z.",
    "local-date-time": "ISO 8601 with no zone, such as 2024-01-31T09:30:00.",
    "time": "Such as 09:30:00Z.",
    "local-time": "Such as 09:30:00.",
    "duration": "ISO 8601, such as P3DT4H.",
}
_SCALARS = [{"type": name} for name in ("string", "number", "boolean")]
_ANY = {"anyOf": [*_SCALARS, {"type": "array", "items": {"anyOf": _SCALARS[:2]}}]}
_POINT = shapes.record(
    {"latitude": {"type": "number"}, "longitude": {"type": "number"}}
)


@dataclass(frozen=True)
class Dialect:
    """The keywords that a vendor takes. A rule that it does not goes in the description."""

    keywords: frozenset[str]
    strict: bool = False
    closed: bool = True
    """Objects say that they take no other keys."""
    all_required: bool = False

    def convert(self, shape: Shape) -> Shape:
        format = shape.get("format")
        notes = [shape.get("description")]
        if format == "point":
            schema = self._record(_POINT)
        elif "type" not in shape:
            # Text is read by the property's type, and spares a union.
            schema = dict(shapes.TEXT if self.strict and format == "value" else _ANY)
        elif "properties" in shape:
            schema = self._record(shape)
        elif shape["type"] == "object":
            schema = self._map(shape.get("additionalProperties", shapes.DATA))
        elif shape["type"] == "array":
            schema = {"type": "array", "items": self.convert(shape["items"])}
        else:
            schema = {"type": shape["type"]}
        if format in _STANDARD_FORMATS and "format" in self.keywords:
            schema["format"] = format
        else:
            notes.append(_FORMAT_HINTS.get(format or ""))
        for rule, wording in _RULES.items():
            if rule not in shape or (rule == "enum" and _is_unlisted(shape)):
                continue
            if self._takes(rule, shape[rule]):
                schema[rule] = shape[rule]
            elif not _goes_without_saying(rule, shape[rule]):
                notes.append(
                    wording.format(json.dumps(shape[rule], ensure_ascii=False))
                )
        return shapes.described(schema, " ".join(filter(None, notes)) or None)

    def _takes(self, rule: str, value: Any) -> bool:
        if rule == "enum" and self.strict:
            return not any(c in str(member) for member in value for c in '"\n\r')
        return rule in self.keywords and value != shapes.MAX_OFFSET

    def _record(self, shape: Shape) -> Shape:
        properties, required = {}, []
        for name, inner in shape["properties"].items():
            schema = self.convert(inner)
            if name in shape["required"] or (self.strict and "x-padded" in inner):
                required.append(name)
            elif self.all_required:
                required.append(name)
                schema = _nullable(schema)
            properties[name] = schema
        return shapes.present(
            type="object",
            properties=properties,
            required=required if required or self.strict else None,
            additionalProperties=False if self.closed else None,
        )

    def _map(self, values: Shape) -> Shape:
        if self.strict:
            return self.convert(
                shapes.array(shapes.record({"property": shapes.TEXT, "value": values}))
            )
        if "type" in values and self.closed:
            return {"type": "object", "additionalProperties": self.convert(values)}
        return {"type": "object"}


def _is_unlisted(shape: Shape) -> bool:
    return "x-unlisted" in shape or (
        "title" in shape and len(shape["enum"]) > MOST_LISTED_NAMES
    )


def _goes_without_saying(rule: str, value: Any) -> bool:
    return (rule, value) in (("maximum", shapes.MAX_OFFSET), ("minItems", 1))


def _nullable(schema: Shape) -> Shape:
    rest = {key: value for key, value in schema.items() if key != "description"}
    either = {"anyOf": [*rest.get("anyOf", [rest]), {"type": "null"}]}
    return shapes.described(either, schema.get("description"))


_EVERY_RULE = frozenset(_RULES) - {"default"} | {"format"}
_LOOSE = Dialect(_EVERY_RULE)
_OPENAI_STRICT = Dialect(
    _EVERY_RULE - {"minLength", "maxLength", "pattern"}, strict=True, all_required=True
)
_ANTHROPIC_STRICT = Dialect(frozenset({"enum", "format"}), strict=True)
_GEMINI = Dialect(frozenset({"enum", "minimum", "maximum"}), closed=False)
# Gemini's MCP client fails on `additionalProperties`. Unknown keys are refused anyway.
_MCP = Dialect(_EVERY_RULE, closed=False)


def plain_schema(shape: Shape) -> Shape:
    """With every rule but the enums in words."""
    return Dialect(frozenset({"enum", "format"})).convert(shape)


def _about(tool: Tool) -> dict[str, Any]:
    return {"name": tool.name, "description": tool.description}


def _openai_function(tool: Tool, strict: bool) -> dict[str, Any]:
    parameters = (_OPENAI_STRICT if strict else _LOOSE).convert(tool.arguments)
    # Left out, `strict` would mean true to the Responses API.
    return _about(tool) | {"parameters": parameters, "strict": strict}


def _openai(tool: Tool, strict: bool) -> dict[str, Any]:
    return {"type": "function", "function": _openai_function(tool, strict)}


def _openai_responses(tool: Tool, strict: bool) -> dict[str, Any]:
    return {"type": "function"} | _openai_function(tool, strict)


def _anthropic(tool: Tool, strict: bool) -> dict[str, Any]:
    schema = (_ANTHROPIC_STRICT if strict else _LOOSE).convert(tool.arguments)
    return _about(tool) | shapes.present(input_schema=schema, strict=strict or None)


def _gemini(tool: Tool, strict: bool) -> dict[str, Any]:
    return _about(tool) | {"parameters_json_schema": _GEMINI.convert(tool.arguments)}


def _mcp(tool: Tool, strict: bool) -> dict[str, Any]:
    hints = {"readOnlyHint": not tool.writes, "openWorldHint": False}
    if tool.writes:
        hints |= {
            "destructiveHint": tool.destructive,
            "idempotentHint": tool.idempotent,
        }
    return _about(tool) | {
        "inputSchema": _MCP.convert(tool.arguments),
        "outputSchema": _output_schema(tool.row),
        "annotations": hints,
    }


_MISMATCHES = shapes.described(
    shapes.array(
        shapes.record({"row": shapes.INTEGER, "column": shapes.TEXT, "value": {}})
    ),
    "Stored values of another type than their column's, which are null in `rows`.",
)


def _output_schema(row: Shape | None) -> Shape:
    declared = row["properties"] if row else {}
    columns = {name: _column(shape) for name, shape in declared.items()}
    rows = shapes.array(shapes.MAP | shapes.present(properties=columns or None))
    optional = {"next_offset": shapes.INTEGER, "note": shapes.TEXT}
    if any(columns.values()):
        optional["mismatches"] = _MISMATCHES
    return shapes.arguments({"rows": rows, "has_more": shapes.BOOLEAN}, **optional)


def _column(shape: Shape) -> Shape:
    """Always nullable, since nothing makes stored data keep a required property."""
    if "type" not in shape:
        return {}
    schema = {"type": shape["type"]}
    if "items" in shape:
        schema["items"] = _column(shape["items"])
    # JSON has no NaN, and JavaScript no integer past 2^53, so these travel as text.
    is_number = shape["type"] in ("integer", "number")
    return _nullable({"anyOf": [schema, shapes.TEXT]} if is_number else schema)


SPECS: dict[str, Callable[[Tool, bool], dict[str, Any]]] = {
    "openai": _openai,
    "openai-responses": _openai_responses,
    "anthropic": _anthropic,
    "gemini": _gemini,
    "mcp": _mcp,
}
