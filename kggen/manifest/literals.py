"""Values written in a manifest (defaults, enums, bounds), read by their declared type."""

from typing import Any

from pydantic_core import SchemaError, SchemaValidator, core_schema

from kggen.manifest.document import Document, Location, Unquoted
from kggen.manifest.fields import as_flag, as_json, suggest
from kggen.manifest.model import Property
from kggen.manifest.parameters import Parameter
from kggen.runtime.errors import ToolError
from kggen.runtime.validation import read_value
from kggen.runtime.values import element_type, json_value


def literal(value: Any, type_name: str) -> Any:
    """The JSON form of `value`. Raises ToolError if it is not of that type."""
    if isinstance(value, list) and (element := element_type(type_name)):
        return [literal(item, element) for item in value]
    if type_name == "any":
        return as_json(value)
    if type_name == "boolean":
        value = as_flag(value)
    elif isinstance(value, Unquoted):
        value = str(value)
    return json_value(read_value(value, type_name, "wrong type"))


def check_literals(
    declared: Property | Parameter, type_name: str, at: Location, document: Document
) -> None:
    """Turn `enum` and `default` into typed values, and hold the default to the rest."""

    def read(value: Any, type_name: str, place: Location) -> Any:
        try:
            return literal(value, type_name)
        except ToolError as error:
            advice = "correct the value or the type"
            document.report(place, "type-mismatch", error.message, advice)
            return None

    if declared.enum is not None:
        item_type = element_type(type_name) or type_name
        members = [
            read(member, item_type, (*at, "enum", index))
            for index, member in enumerate(declared.enum)
            if member is not None
        ]
        scalars = (m for m in members if isinstance(m, str | int | float))
        declared.enum = list(dict.fromkeys(scalars)) or None
    if declared.default is not None:
        declared.default = read(declared.default, type_name, (*at, "default"))
    if declared.default is not None and (fault := _breach(declared.default, declared)):
        document.report((*at, "default"), "invalid-value", *fault)
        declared.default = None


def _breach(value: Any, rules: Property | Parameter) -> tuple[str, str] | None:
    if isinstance(value, str | list):
        longest = len(value) if rules.max_length is None else rules.max_length
        if not (rules.min_length or 0) <= len(value) <= longest:
            return "the default has a length that is not allowed", "change either"
    for item in value if isinstance(value, list) else [value]:
        if rules.enum and item not in rules.enum:
            advice = suggest(str(item), map(str, rules.enum), "add it to `enum`")
            return f"the default {item!r} is not in the enum", advice
        if isinstance(item, int | float):
            low = item if rules.minimum is None else rules.minimum
            high = item if rules.maximum is None else rules.maximum
            if not low <= item <= high:
                return f"the default {item} is out of range", "change either"
        is_patterned = rules.pattern and isinstance(item, str)
        if is_patterned and not _matcher(rules.pattern).isinstance_python(item):
            return f"the default {item!r} does not match the pattern", "change either"
    return None


def check_bounds(
    low: float | None, high: float | None, at: Location, document: Document
) -> None:
    if low is not None and high is not None and low > high:
        message = f"no value is at least {low} and at most {high}"
        document.report(at, "invalid-value", message, "swap the two bounds")


def check_pattern(pattern: str | None, at: Location, document: Document) -> bool:
    try:
        _matcher(pattern)
    except SchemaError as error:
        reason = str(error).rpartition("error: ")[2].strip()
        advice = "patterns run in linear time, without look-around or back-references"
        document.report(at, "invalid-value", f"not a usable pattern: {reason}", advice)
        return False
    return True


def _matcher(pattern: str | None) -> SchemaValidator:
    # The same engine that enforces it in the generated models.
    return SchemaValidator(core_schema.str_schema(pattern=pattern))
