"""Hold arguments to their models, and say what is wrong in words a model can act on."""

from collections.abc import Mapping
from functools import cache
from typing import Any, Literal, TypeVar, get_args, get_origin

from pydantic import BaseModel, TypeAdapter, ValidationError
from pydantic_core import ErrorDetails, to_json

from .errors import ToolError, choices, invalid, shorten
from .repair import bare, decode, fields_of, is_model, repair
from .scalars import FIELD_TYPES, INTEGERS, STRICT
from .values import PLAIN_TYPES, converted, element_type

MAX_ARGUMENT_LENGTH = 64_000_000

_SHOWN_PROBLEMS = 3
_EXPECTED = {
    "int_type": "a whole number",
    "float_type": "a number",
    "finite_number": "a finite number",
    "string_type": "text",
    "string_unicode": "valid Unicode text",
    "bool_type": "true or false",
    "list_type": "a list",
    "dict_type": "an object",
    "model_type": "an object",
    "greater_than": "more than {gt}",
    "greater_than_equal": "at least {ge}",
    "less_than": "less than {lt}",
    "less_than_equal": "at most {le}",
    "multiple_of": "a multiple of {multiple_of}",
    "string_too_short": "at least {min_length} character(s)",
    "string_too_long": "at most {max_length} character(s)",
    "string_pattern_mismatch": "text that matches {pattern}",
    "too_short": "at least {min_length} item(s)",
    "too_long": "at most {max_length} item(s)",
    "value_error": "{error}",
}

M = TypeVar("M", bound=BaseModel)


def parse_arguments(arguments: Any) -> dict[str, Any]:
    """Arguments as vendors send them: an object, JSON text, or nothing."""
    if isinstance(arguments, str):
        if len(arguments) > MAX_ARGUMENT_LENGTH:
            raise invalid("arguments", f"longer than {MAX_ARGUMENT_LENGTH} characters.")
        try:
            arguments = decode(arguments) if arguments.strip() else None
        except ValueError as error:
            problem = (
                f"not valid JSON ({shorten(str(error), 100)}). Send the call again."
            )
            raise invalid("arguments", problem) from None
    if arguments is None:
        return {}
    if not isinstance(arguments, Mapping):
        raise invalid("arguments", f"expected a JSON object, got {shown(arguments)}.")
    return dict(arguments)


def validate_model(model: type[M], value: Any, argument: str = "") -> M:
    validated: M = _validated(model.model_validate, value, model, argument)
    return validated


def validate(annotation: Any, value: Any, argument: str) -> Any:
    return _validated(_adapter(annotation).validate_python, value, annotation, argument)


def read_value(value: Any, type_name: str, argument: str) -> Any:
    """`value` as a property of the named type."""
    return validate(_field_type(type_name), value, argument)


def plain(value: Any) -> Any:
    """Validated models as dicts, keyed by the names that callers use, without nulls."""
    if isinstance(value, BaseModel):
        return {
            name: v if type(v) in PLAIN_TYPES else plain(v)
            for name, v in zip(names_of(type(value)), vars(value).values(), strict=True)
            if v is not None
        }
    return converted(value, plain) if type(value) in (list, dict) else value


def shown(value: Any) -> str:
    try:
        return shorten(to_json(value, fallback=repr).decode(), 60)
    except ValueError:
        return f"a {type(value).__name__} that is not valid JSON"


@cache
def names_of(model: type[BaseModel]) -> tuple[str, ...]:
    return tuple(fields_of(model))


@cache
def _adapter(annotation: Any) -> TypeAdapter[Any]:
    return TypeAdapter(annotation, config=STRICT)


@cache
def _field_type(type_name: str) -> Any:
    element = element_type(type_name)
    return list[FIELD_TYPES[element]] if element else FIELD_TYPES[type_name]  # type: ignore[valid-type]


def _validated(check: Any, value: Any, annotation: Any, argument: str) -> Any:
    try:
        try:
            return check(value)
        except ValidationError:
            return check(repair(value, annotation))
    except RecursionError:
        raise invalid(argument or "arguments", "nested too deeply.") from None
    except ValidationError as failure:
        errors = failure.errors(include_url=False)
    # A misspelt key also leaves one missing, and is the better clue.
    errors.sort(key=lambda error: error["type"] != "extra_forbidden")
    problems = [_describe(e, annotation, argument) for e in errors[:_SHOWN_PROBLEMS]]
    if len(errors) > _SHOWN_PROBLEMS:
        problems.append(f"And {len(errors) - _SHOWN_PROBLEMS} more.")
    raise ToolError("invalid-arguments", shorten(" ".join(problems), 480))


def _describe(error: ErrorDetails, annotation: Any, argument: str) -> str:
    holder = expected = bare(annotation)
    for step in error["loc"]:
        argument += f"[{step}]" if isinstance(step, int) else f".{shorten(step, 60)}"
        holder, expected = expected, _inside(expected, step)
    return f"{argument.lstrip('.')}: {_problem(error, holder, expected)}"


def _inside(annotation: Any, step: str | int) -> Any:
    if is_model(annotation):
        field = fields_of(annotation).get(str(step))
        return bare(field.annotation) if field else Any
    is_container = get_origin(annotation) in (list, dict)
    return bare(get_args(annotation)[-1]) if is_container else Any


def _problem(error: ErrorDetails, holder: Any, expected: Any) -> str:
    kind, given = error["type"], error["input"]
    members = [str(m) for m in get_args(expected) if get_origin(expected) is Literal]
    if kind == "extra_forbidden":
        return f"unknown name. {choices(str(error['loc'][-1]), fields_of(holder))}"
    if kind == "missing":
        return f"required. {choices('', members)}" if members else "required."
    if members:
        guess = given if isinstance(given, str) else ""
        return f"{shown(given)} is not valid. {choices(guess, members)}"
    if type(given) is int and expected is int and given not in INTEGERS:
        return "expected a whole number of at most 64 bits."
    wanted = _EXPECTED.get(kind, "another value").format(**error.get("ctx", {}))
    return f"expected {wanted}, got {shown(given)}."
