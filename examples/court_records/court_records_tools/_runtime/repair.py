"""Undo what models and clients do to arguments, where no meaning is lost."""

import json
import re
from collections.abc import Mapping
from functools import cache
from types import NoneType, UnionType
from typing import Annotated, Any, Literal, Union, get_args, get_origin

from pydantic import BaseModel
from pydantic.fields import FieldInfo

from .errors import invalid, same_name, shorten

_EXACT_FLOATS = 2**53


def decode(text: str) -> Any:
    """Parse JSON. A key given twice is refused, since dropping one can widen a query."""
    try:
        return json.loads(text, object_pairs_hook=unique_keys)
    except RecursionError:
        raise ValueError("nested too deeply") from None


def unique_keys(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    entries = dict(pairs)
    if len(entries) < len(pairs):
        seen: set[str] = set()
        for key, _ in pairs:
            if key in seen:
                raise invalid(shorten(key, 60), "given twice. Give it once.")
            seen.add(key)
    return entries


@cache
def fields_of(model: type[BaseModel]) -> dict[str, FieldInfo]:
    """By the names that callers use."""
    return {field.alias or name: field for name, field in model.model_fields.items()}


def bare(annotation: Any) -> Any:
    """Without `| None` and constraints."""
    if get_origin(annotation) is Annotated:
        return bare(get_args(annotation)[0])
    if get_origin(annotation) in (Union, UnionType):
        options = [option for option in get_args(annotation) if option is not NoneType]
        return bare(options[0]) if len(options) == 1 else Any
    return annotation


def is_enum(annotation: Any) -> bool:
    """Or a list of one."""
    if get_origin(annotation) is list:
        return is_enum(bare(get_args(annotation)[0]))
    return get_origin(annotation) is Literal


def is_model(annotation: Any) -> bool:
    return isinstance(annotation, type) and issubclass(annotation, BaseModel)


def repair(value: Any, annotation: Any) -> Any:
    """`value` nearer to `annotation`. What cannot be mended is left for validation."""
    expected = bare(annotation)
    origin = get_origin(expected)
    if origin is Literal:
        return _member(value, get_args(expected))
    if origin is list:
        return _list(_container(value), get_args(expected)[0])
    if origin is dict:
        value, item = _map(_container(value)), get_args(expected)[1]
        is_map = isinstance(value, dict)
        return {key: repair(v, item) for key, v in value.items()} if is_map else value
    if is_model(expected):
        return _object(_map(_container(value)), fields_of(expected))
    return _scalar(value, expected)


def _container(value: Any) -> Any:
    if isinstance(value, str) and value.lstrip()[:1] in ("[", "{"):
        try:
            return decode(value)
        except ValueError:
            return value
    if isinstance(value, Mapping):
        return dict(value)
    return list(value) if type(value) in (tuple, range) else value


def _scalar(value: Any, expected: Any) -> Any:
    if expected is str:
        return str(value) if type(value) is int and value.bit_length() < 256 else value
    if expected is bool and isinstance(value, str):
        return {"true": True, "false": False}.get(value.strip().lower(), value)
    if expected in (int, float) and isinstance(value, str):
        text = value.strip()
        if re.fullmatch(r"[-+]?[0-9]{1,30}", text):
            value = int(text)
        elif re.fullmatch(r"[-+]?([0-9]+(\.[0-9]*)?|\.[0-9]+)([eE][-+]?[0-9]+)?", text):
            value = float(text)
    # A larger float has already lost digits of the integer that was meant.
    is_whole = (
        type(value) is float and value.is_integer() and abs(value) < _EXACT_FLOATS
    )
    return int(value) if expected is int and is_whole else value


def _member(value: Any, members: tuple[Any, ...]) -> Any:
    value = _scalar(value, type(members[0]))
    texts = [member for member in members if isinstance(member, str)]
    return (same_name(value, texts) or value) if isinstance(value, str) else value


def _list(value: Any, item: Any) -> Any:
    model = bare(item)
    fields = fields_of(model) if is_model(model) else {}
    if isinstance(value, dict) and "op" in fields:
        is_one_condition = "op" in value and value.keys() <= fields.keys()
        if is_one_condition:
            value = [value]
        elif "property" in fields:
            value = [{"property": k, "op": "eq", "value": v} for k, v in value.items()]
    return [repair(v, item) for v in value] if isinstance(value, list) else value


def _map(value: Any) -> Any:
    """Strict specs cannot describe a free map, so they show it as a list of entries."""
    if isinstance(value, list) and all(map(_is_entry, value)):
        return unique_keys([(entry["property"], entry["value"]) for entry in value])
    return value


def _is_entry(entry: Any) -> bool:
    return (
        isinstance(entry, dict)
        and entry.keys() - {"op"} == {"property", "value"}
        and entry.get("op", "eq") == "eq"
        and isinstance(entry["property"], str)
    )


def _object(value: Any, fields: dict[str, FieldInfo]) -> Any:
    if not isinstance(value, dict) or not all(isinstance(key, str) for key in value):
        return value
    named = unique_keys(
        [(same_name(key, fields) or key, v) for key, v in value.items()]
    )
    return {
        key: repair(v, fields[key].annotation) if key in fields else v
        for key, v in named.items()
        if key not in fields or not means_absent(v, fields[key])
    }


def means_absent(value: Any, field: FieldInfo) -> bool:
    """Null always does. So do "" and "null", in an optional field that is not text."""
    if value is None:
        return True
    if not isinstance(value, str) or value not in ("", "null") or field.is_required():
        return False
    expected = bare(field.annotation)
    return expected not in (str, Any) and value not in get_args(expected)
