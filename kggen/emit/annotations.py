"""Type annotations for the arguments and the rows of typed methods."""

from collections.abc import Mapping

from kggen.emit.python_source import Imports, source
from kggen.tools.shapes import Shape

NAMED_TYPES = ("Label", "RelationshipType")

_SCALARS = {"string": "str", "integer": "int", "number": "float", "boolean": "bool"}
_DATETIME_CLASSES = {
    "date": "date",
    "period": "date",
    "date-time": "datetime",
    "local-date-time": "datetime",
    "time": "time",
    "local-time": "time",
}


def argument_type(shape: Shape, imports: Imports) -> str:
    if shape.get("title") in NAMED_TYPES:
        return imports.add(".names", shape["title"])
    if special := _special_type(shape, imports):
        if shape["format"] == "duration":
            special += f" | {imports.add_module('datetime', 'dt')}.timedelta"
        return f"{special} | str"
    if shape.get("type") == "array":
        items = shape["items"]
        listed = f"{imports.add('collections.abc', 'Sequence')}[{argument_type(items, imports)}]"
        is_filters = items.get("title") == "Filter"
        return f"{listed} | {argument_type(items, imports)}" if is_filters else listed
    if shape.get("type") == "object":
        return f"{imports.add('collections.abc', 'Mapping')}[str, {imports.add('typing', 'Any')}]"
    return _scalar_type(shape, imports)


def column_type(shape: Shape, imports: Imports, label_rows: Mapping[str, str]) -> str:
    if "x-label" in shape:
        return label_rows[shape["x-label"]]
    if shape.get("type") == "array":
        items = shape["items"]
        return f"list[{or_none(column_type(items, imports, label_rows), 'x-nullable' in items)}]"
    if shape.get("format") == "point":
        return imports.add("kggen.runtime.values", "Point")
    if shape.get("type") == "object":
        return f"dict[str, {imports.add('typing', 'Any')}]"
    return _special_type(shape, imports) or _scalar_type(shape, imports)


def or_none(annotation: str, nullable: bool) -> str:
    return f"{annotation} | None" if nullable and annotation != "Any" else annotation


def _special_type(shape: Shape, imports: Imports) -> str | None:
    if name := _DATETIME_CLASSES.get(shape.get("format", "")):
        return f"{imports.add_module('datetime', 'dt')}.{name}"
    if shape.get("format") == "duration":
        return imports.add("kggen.runtime.values", "Duration")
    return None


def _scalar_type(shape: Shape, imports: Imports) -> str:
    if "enum" in shape and "x-open" not in shape and shape.get("type") != "number":
        return imports.add("typing", "Literal") + source(shape["enum"], imports)
    return _SCALARS.get(shape.get("type", "")) or imports.add("typing", "Any")
