"""Pydantic models of shapes, written by datamodel-code-generator."""

import ast
import json
import math
from typing import Any

from datamodel_code_generator import GenerateConfig, generate

from kggen.emit.annotations import NAMED_TYPES
from kggen.emit.python_source import Imports, source
from kggen.naming import allocate, class_name, field_name
from kggen.tools.shapes import NUMBER_RULES, Shape

_SCALARS = "kggen.runtime.scalars"
_FORMAT_TYPES = {
    "date": "Date",
    "date-time": "DateTime",
    "local-date-time": "LocalDateTime",
    "time": "Time",
    "local-time": "LocalTime",
    "duration": "Duration",
    "point": "Point",
    "property": "PropertyValue",
    "data": "Data",
    "period": "Data",
}
_OTHER_RULES = ("minLength", "maxLength", "pattern", "minItems", "maxItems")
_IMPORTED = (
    *_FORMAT_TYPES.values(),
    *NAMED_TYPES,
    "Model",
    "Integer",
    "Number",
    "Tool",
)

_ADDED_NAMES = {
    "Field": "pydantic",
    "Annotated": "typing",
    "one_of": _SCALARS,
    "Date": _SCALARS,
}
_READ_FROM_TEXT = {"Date", "DateTime", "LocalDateTime", "Time", "LocalTime", "Duration"}

_SETTINGS: dict[str, Any] = {
    "input_file_type": "jsonschema",
    "output_model_type": "pydantic_v2.BaseModel",
    "target_python_version": "3.11",
    "base_class": f"{_SCALARS}.Model",
    "disable_timestamp": True,
    "disable_future_imports": True,
    "use_annotated": True,
    "field_constraints": True,
    "use_type_alias": True,
    "strict_nullable": True,
    "enum_field_as_literal": "all",
    "skip_root_model": True,
    "strict_refs": True,
    "keep_singular_words_in_item_names": True,
    "allow_remote_refs": False,
    "formatters": [],
}


def model_classes(models: dict[str, Shape], imports: Imports) -> str:
    """Class definitions with these names, after the ones that they nest."""
    schemas = _Schemas(models)
    fields = allocate(schemas.field_names, field_name)
    renamed = {name: field for name, field in fields.items() if name != field}
    config = GenerateConfig(**_SETTINGS, aliases=dict(renamed))
    module = ast.parse(
        str(generate(json.dumps({"$defs": schemas.defined}), config=config))
    )
    classes = _Tidy(module, schemas.stand_ins).classes()
    used = {
        node.id for c in classes for node in ast.walk(c) if isinstance(node, ast.Name)
    }
    for statement in module.body:
        if isinstance(statement, ast.ImportFrom) and statement.module:
            for name in (alias.name for alias in statement.names if alias.name in used):
                imports.add(".names" if name in NAMED_TYPES else statement.module, name)
    for name in used & _ADDED_NAMES.keys():
        imports.add(_ADDED_NAMES[name], name)
    return "\n\n\n".join(map(ast.unparse, classes))


class _Schemas:
    """Shapes in the generator's terms. Only known keywords pass, so no text becomes code."""

    def __init__(self, models: dict[str, Shape]) -> None:
        self.defined: dict[str, Any] = {}
        self.field_names: list[str] = []
        self._taken = [*_IMPORTED, *models]
        self._nested: dict[str, str] = {}
        self.stand_ins: dict[str, str] = {}
        """Type names given to the generator, and the source that replaces each."""
        for name, shape in models.items():
            self._define(name, shape)

    def _define(self, name: str, shape: Shape) -> None:
        self.field_names += shape["properties"]
        properties = {
            key: self._field(p, key) for key, p in shape["properties"].items()
        }
        self.defined[name] = {
            "type": "object",
            "properties": properties,
            "required": shape["required"],
            "additionalProperties": False,
        }

    def _reference(self, shape: Shape, hint: str) -> dict[str, Any]:
        identity = json.dumps([shape["properties"], shape["required"]])
        if identity not in self._nested:
            wanted = shape.get("title") or f"{class_name(hint)}Item"
            name = self._nested[identity] = allocate([wanted], str, self._taken)[wanted]
            self._taken.append(name)
            self._define(name, shape)
        return {"$ref": f"#/$defs/{self._nested[identity]}"}

    def _field(self, shape: Shape, hint: str) -> dict[str, Any]:
        kind, format = shape.get("type"), shape.get("format")
        kept = {
            key: shape[key]
            for key in ("type", "default", *_OTHER_RULES)
            if key in shape
        }
        kept |= _number_rules(shape)
        if shape.get("title") in NAMED_TYPES:
            return {"type": "string", "customTypePath": f"names.{shape['title']}"}
        if "enum" in shape and (format == "date" or kind == "number"):
            # Literal takes neither dates nor floats.
            base, name = "Date" if format else "float", f"OneOf{len(self.stand_ins)}"
            members = source(tuple(shape["enum"]), Imports())
            self.stand_ins[name] = (
                f"Annotated[{base}, one_of{members.replace(',)', ')')}]"
            )
            return _typed(
                {key: kept[key] for key in ("type", "default") if key in kept}, name
            )
        if format in _FORMAT_TYPES:
            return _typed(kept | {"type": "string"}, _FORMAT_TYPES[format])
        if "properties" in shape:
            kept.pop("type", None)  # beside a reference, it makes a second class
            return kept | self._reference(shape, hint)
        if kind == "object":
            values = shape.get("additionalProperties", {})
            return kept | {"additionalProperties": self._field(values, hint) or True}
        if kind == "array":
            return kept | {"items": self._field(shape["items"], hint)}
        if "enum" in shape and "x-open" not in shape:
            return {
                key: shape[key] for key in ("type", "enum", "default") if key in shape
            }
        if kind == "integer" or "x-exact" in shape:
            return _typed(kept, "Integer" if kind == "integer" else "Number")
        return kept


def _typed(schema: dict[str, Any], name: str) -> dict[str, Any]:
    return schema | {"customTypePath": f"{_SCALARS}.{name}"}


def _number_rules(shape: Shape) -> dict[str, float]:
    rules = {key: shape[key] for key in NUMBER_RULES if key in shape}
    if shape.get("type") != "integer":
        return rules
    rounds_up = ("minimum", "exclusiveMaximum", "multipleOf")
    return {
        k: math.ceil(n) if k in rounds_up else math.floor(n) for k, n in rules.items()
    }


class _Tidy(ast.NodeTransformer):
    """Leaves only classes: no settings, which the base class has, and no aliases."""

    def __init__(self, module: ast.Module, stand_ins: dict[str, str]) -> None:
        self._body = module.body
        self._aliases = {
            ast.unparse(statement.targets[0]): statement.value.args[1]
            for statement in module.body
            if isinstance(statement, ast.Assign)
            and isinstance(statement.value, ast.Call)
        } | {
            name: ast.parse(text, mode="eval").body for name, text in stand_ins.items()
        }

    def classes(self) -> list[ast.ClassDef]:
        classes = [node for node in self._body if isinstance(node, ast.ClassDef)]
        for definition in classes:
            fields = [
                self.visit(s) for s in definition.body if isinstance(s, ast.AnnAssign)
            ]
            definition.body = fields or [ast.Pass()]
        return classes

    def visit_Name(self, node: ast.Name) -> Any:
        is_alias = node.id in self._aliases
        return self.visit(self._aliases[node.id]) if is_alias else node

    def visit_AnnAssign(self, node: ast.AnnAssign) -> Any:
        self.generic_visit(node)
        if ast.unparse(node.annotation) == "Any | None":
            node.annotation = ast.Name("Any")
        names = {n.id for n in ast.walk(node.annotation) if isinstance(n, ast.Name)}
        default = ast.unparse(node.value) if node.value else "None"
        if default[0] in "[{" or (default != "None" and names & _READ_FROM_TEXT):
            # Checkers object to a shared list, and to text that only becomes a date.
            annotated = (
                f"Annotated[{ast.unparse(node.annotation)}, Field(default={default})]"
            )
            node.annotation, node.value = ast.parse(annotated, mode="eval").body, None
        return node
