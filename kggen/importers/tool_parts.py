"""What the formats that carry Cypher tools share."""

from typing import Any

from kggen.importers.draft import Draft
from kggen.manifest.fields import as_json
from kggen.manifest.literals import literal
from kggen.manifest.parameters import Parameter
from kggen.runtime.errors import ToolError
from kggen.runtime.values import element_type
from kggen.tools.shapes import of_type


def parameter_of(type_name: str) -> Parameter:
    """The JSON Schema of a property type."""
    if element := element_type(type_name):
        items = None if element == "any" else parameter_of(element)
        return Parameter(type=["array"], items=items)
    shape = {} if type_name == "any" else of_type(type_name)
    return Parameter.model_validate(shape)


def typed_value(value: Any, type_name: str, place: str, draft: Draft) -> Any:
    """A default or an allowed value; None, with a note, if it is not of that type."""
    try:
        return None if value is None else literal(value, type_name)
    except ToolError:
        draft.note(f"{place}: the value {as_json(value)!r}, which is no {type_name}")
        return None


def signature(parameters: dict[str, Parameter], optional: set[str]) -> Parameter:
    required = [
        name
        for name, p in parameters.items()
        if p.default is None and name not in optional
    ]
    return Parameter(type=["object"], properties=parameters, required=required)
