"""cypher-validator's NodeModel and RelationshipModel classes, read by their attributes."""

import datetime
import decimal
import enum
import re
import types
import typing
import uuid
from collections.abc import Iterable
from typing import Any

from pydantic import BaseModel
from pydantic.fields import FieldInfo
from pydantic_core import to_jsonable_python

from kggen.importers.draft import Draft, Properties
from kggen.importers.spelling import common_type, embedding, is_embedding
from kggen.manifest.model import Property
from kggen.survey.catalog import Rule, Section, index_kind

# Subclasses come before their bases.
_CLASSES: dict[type, str] = {
    bool: "boolean",
    int: "integer",
    float: "float",
    decimal.Decimal: "float",
    str: "string",
    uuid.UUID: "string",
    datetime.datetime: "datetime",
    datetime.date: "date",
    datetime.time: "local_time",
    datetime.timedelta: "duration",
}
_BOUNDS = {"ge": "minimum", "le": "maximum"} | {
    name: name for name in ("min_length", "max_length", "pattern")
}
_NAME = r"(?:`[^`]+`|\w+)"
_SCHEMA_COMMAND = re.compile(
    rf"""\s*CREATE\s+(?P<kind>\w+\s+)??(?P<noun>INDEX|CONSTRAINT)\s+
    (?:(?!IF\b|FOR\b|ON\b)(?P<name>{_NAME})\s+)?[^:]*:\s*
    (?P<owners>{_NAME}(?:\s*\|\s*{_NAME})*)(?P<rest>.*?)(?:\bOPTIONS\b.*)?""",
    re.IGNORECASE | re.VERBOSE | re.DOTALL,
)
_REQUIREMENTS = {"UNIQUE": "unique", "KEY": "key", "NULL": "required"}


def models_in(value: Any) -> list[Any]:
    """The models of a GraphSchema, a list or a single class; empty for anything else."""
    if hasattr(value, "node_models"):
        return [*value.node_models, *value.rel_models]
    items = value if isinstance(value, list | tuple) else [value]
    return [item for item in items if _is_model(item)]


def _is_model(item: Any) -> bool:
    is_pydantic = isinstance(item, type) and issubclass(item, BaseModel)
    return is_pydantic and (hasattr(item, "__label__") or hasattr(item, "__source__"))


def read(models: Iterable[Any], draft: Draft) -> None:
    links = [model for model in models if hasattr(model, "__source__")]
    ends = [end for link in links for end in (link.__source__, link.__target__)]
    for node in dict.fromkeys([*(m for m in models if m not in links), *ends]):
        label = node.label()
        others = [other for other in node.labels() if other != label]
        draft.add_nodes([*others, label], _properties(node, label, draft))
        draft.add_label(label, description=node.__description__)
        _read_commands(node, "nodes", draft)
    for link in links:
        name = link.rel_type()
        properties = _properties(link, name, draft)
        draft.add_relationship(name, properties, link.__description__)
        draft.connect(name, [link.__source__.label()], [link.__target__.label()])
        _read_commands(link, "relationships", draft)


def _properties(model: Any, owner: str, draft: Draft) -> Properties:
    properties = {
        name: _property(field, f"{owner}.{name}", draft)
        for name, field in model.model_fields.items()
    }
    for name, declared in properties.items():
        if declared.type == "list<float>" and is_embedding(name, None):
            properties[name] = embedding(None)
    for name, vector in getattr(model, "__vector_indexes__", {}).items():
        properties[name] = embedding(vector.dimensions)
        if vector.similarity != "cosine":
            draft.note(f"{owner}.{name}: its {vector.similarity} similarity")
    hooks = model.__pydantic_decorators__
    if hooks.field_validators or hooks.model_validators:
        draft.note(f"{owner}: its validators, which are Python code")
    return properties


def _property(field: FieldInfo, place: str, draft: Draft) -> Property:
    options = _options(field.annotation)
    kinds = [option for option in options if option is not type(None)]
    name, members = _type_of(kinds)
    if name == "any" and kinds != [Any]:
        draft.note(f"{place}: its type has no counterpart, so it is any")
    fields: dict[str, Any] = {
        "type": name,
        "enum": members or None,
        "description": field.description,
        "required": field.is_required() and kinds == options,
    }
    if field.default_factory:
        draft.note(f"{place}: its default, which Python code computes")
    elif not field.is_required():
        fields["default"] = to_jsonable_python(field.default, fallback=str)
    for rule in field.metadata:
        for attribute, key in _BOUNDS.items():
            if isinstance(bound := getattr(rule, attribute, None), int | float | str):
                fields[key] = bound
        for attribute, key, step in (("gt", "minimum", 1), ("lt", "maximum", -1)):
            if isinstance(bound := getattr(rule, attribute, None), int | float):
                fields[key] = bound + step if name == "integer" else bound
                if name != "integer":
                    draft.note(f"{place}: {bound} itself is now allowed")
    return Property().model_copy(update=fields)


def _options(annotation: Any) -> list[Any]:
    origin, arguments = typing.get_origin(annotation), typing.get_args(annotation)
    if origin in (typing.Union, types.UnionType):
        return [option for argument in arguments for option in _options(argument)]
    return _options(arguments[0]) if origin is typing.Annotated else [annotation]


def _type_of(options: list[Any]) -> tuple[str, list[Any]]:
    """The type's name, and the allowed values if they are few."""
    if len(options) != 1:
        return common_type(_type_of([option])[0] for option in options), []
    annotation = options[0]
    origin, arguments = typing.get_origin(annotation), typing.get_args(annotation)
    if (origin or annotation) in (list, set, frozenset, tuple):
        element, members = _type_of(_options(arguments[0]) if arguments else [])
        return ("any", []) if "<" in element else (f"list<{element}>", members)
    is_enum = isinstance(annotation, enum.EnumMeta)
    if is_enum or origin is typing.Literal:
        values = to_jsonable_python(list(annotation if is_enum else arguments))
        members = [value for value in values if value is not None]
        return _type_of(list({type(member) for member in members}))[0], members
    is_class = isinstance(annotation, type)
    names = (
        n for base, n in _CLASSES.items() if is_class and issubclass(annotation, base)
    )
    return next(names, "any"), []


def _read_commands(model: Any, section: Section, draft: Draft) -> None:
    for text in [*model.__constraints__, *getattr(model, "__indexes__", [])]:
        command = _SCHEMA_COMMAND.fullmatch(text.strip().rstrip(";"))
        if not command:
            draft.note(f"{model.__name__}: {text}")
            continue
        if command["noun"].upper() == "INDEX":
            kind = index_kind((command["kind"] or "").strip())
        else:
            kind = _REQUIREMENTS.get(command["rest"].upper().split()[-1], "type")
        owners = _unquoted(re.findall(_NAME, command["owners"]))
        names = _unquoted(re.findall(rf"\.({_NAME})", command["rest"]))
        name = command["name"] and command["name"].strip("`")
        draft.rules.append(Rule(kind, owners, names, section, name))


def _unquoted(names: list[str]) -> tuple[str, ...]:
    return tuple(name.strip("`") for name in names)
