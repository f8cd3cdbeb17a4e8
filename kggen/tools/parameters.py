"""A hand-written tool's declared parameters, checked and turned into shapes."""

from dataclasses import replace

from kggen.cypher import types
from kggen.manifest.document import Document, Location
from kggen.manifest.fields import suggest
from kggen.manifest.literals import check_bounds, check_literals, check_pattern
from kggen.manifest.parameters import Parameter
from kggen.runtime.tools.lucene import MAX_TEXT_LENGTH
from kggen.tools import shapes
from kggen.tools.inferred import argument_shape
from kggen.tools.shapes import NUMBER_RULES, Shape

_KINDS = {json: name for name, json in shapes.JSON_TYPES.items()} | {
    "array": "list",
    "object": "map",
}
_FORMAT_KINDS = {
    format: name for name, format in shapes.FORMATS.items() if name != "any"
}
_FORMAT_PATTERNS = {
    "uuid": r"^[0-9a-fA-F]{8}(-[0-9a-fA-F]{4}){3}-[0-9a-fA-F]{12}$",
    "email": r"^[^@\s]+@[^@\s]+$",
    "uri": r"^[A-Za-z][A-Za-z0-9+.-]*:\S*$",
}
# A caller gives text, and the statement gets this.
_TEXT_FORMATS = {"lucene": types.STRING, "embedding": types.list_of(types.FLOAT)}
_RULES = {
    "integer": ("enum", *NUMBER_RULES),
    "number": ("enum", *NUMBER_RULES),
    "string": ("enum", "minLength", "maxLength", "pattern"),
    "boolean": ("enum",),
    "array": ("minItems", "maxItems"),
}
_ALL_RULES = {rule for rules in _RULES.values() for rule in rules}


def declared_type(declared: Parameter, inferred: types.Type | None) -> types.Type:
    """What the checker should take a parameter to be.

    JSON has no dates, so a declared string is a date where the statement needs one.
    """
    inferred = inferred or types.ANY
    if declared.format in _TEXT_FORMATS:
        return _TEXT_FORMATS[declared.format]
    named = [name for name in declared.type if name != "null"]
    kind = _FORMAT_KINDS.get(declared.format or "") or (
        _KINDS[named[0]] if len(named) == 1 else inferred.kind
    )
    if kind == "string" and inferred.kind in types.TEMPORALS and not declared.format:
        kind = inferred.kind
    if kind == "list" and declared.items:
        return types.list_of(declared_type(declared.items, inferred.element))
    if kind == "map" and declared.properties:
        known = dict(inferred.fields)
        fields = declared.properties.items()
        return types.map_of(
            {name: declared_type(p, known.get(name)) for name, p in fields}
        )
    return (
        replace(inferred, nullable=False) if kind == inferred.kind else types.Type(kind)
    )


def is_optional(name: str, holder: Parameter, inferred: types.Type | None) -> bool:
    """A `required` list decides for what is declared. Without one, the statement does."""
    declared = holder.properties.get(name)
    if declared and (declared.default is not None or "null" in declared.type):
        return True
    if holder.required is not None and (declared or name in holder.required):
        return name not in holder.required
    return bool(inferred and inferred.nullable)


def parameter_shape(
    declared: Parameter | None,
    inferred: types.Type | None,
    at: Location,
    document: Document,
) -> Shape:
    """The declared rules, over the inferred ones."""
    if declared is None:
        return argument_shape(inferred or types.ANY)
    settled = declared_type(declared, inferred)
    if declared.format in _TEXT_FORMATS:
        settled = types.STRING
        if set(declared.type) - {"string", "null"}:
            message = f"`format: {declared.format}` is for text"
            advice = "use `type: string`; for a list, put the format under `items`"
            document.report((*at, "type"), "invalid-value", message, advice)
    shape = argument_shape(settled)
    if len([name for name in declared.type if name != "null"]) > 1:
        advice = "choose one, or leave `type` out"
        document.report(
            (*at, "type"), "invalid-value", "a parameter has one type", advice
        )
    if shape.get("type") == "array" and declared.items:
        element = inferred and inferred.element
        shape["items"] = parameter_shape(
            declared.items, element, (*at, "items"), document
        )
    if settled.kind == "map":
        shape = object_shape(
            declared, dict(inferred.fields if inferred else ()), at, document
        )
    _check_values(declared, settled, at, document)
    return _with_rules(shape, declared, at, document)


def object_shape(
    declared: Parameter,
    inferred: dict[str, types.Type],
    at: Location,
    document: Document,
) -> Shape:
    names = list(dict.fromkeys([*declared.properties, *inferred]))
    for index, name in enumerate(declared.required or ()):
        if name not in names:
            advice = suggest(name, names, "remove it")
            message = f'"{name}" is required, but is not a parameter'
            document.report(
                (*at, "required", index), "unknown-parameter", message, advice
            )
    if not names:
        values = declared.additional_properties
        if not isinstance(values, Parameter):
            return shapes.MAP | {"additionalProperties": shapes.DATA}
        place = (*at, "additionalProperties")
        return shapes.MAP | {
            "additionalProperties": parameter_shape(values, None, place, document)
        }
    properties = {
        name: parameter_shape(
            declared.properties.get(name),
            inferred.get(name),
            (*at, "properties", name),
            document,
        )
        for name in names
    }
    return shapes.record(
        properties, [n for n in names if is_optional(n, declared, inferred.get(n))]
    )


def _check_values(
    declared: Parameter, settled: types.Type, at: Location, document: Document
) -> None:
    check_bounds(declared.minimum, declared.maximum, (*at, "minimum"), document)
    check_bounds(declared.min_length, declared.max_length, (*at, "minLength"), document)
    check_bounds(declared.min_items, declared.max_items, (*at, "minItems"), document)
    if not check_pattern(declared.pattern, (*at, "pattern"), document):
        declared.pattern = None
    is_storable = settled.kind in shapes.JSON_TYPES or settled.kind in shapes.FORMATS
    type_name = settled.kind if is_storable else "any"
    if settled.element and settled.element.kind in (
        *shapes.JSON_TYPES,
        *shapes.FORMATS,
    ):
        type_name = f"list<{settled.element.kind}>"
    check_literals(declared, type_name, at, document)


def _with_rules(
    shape: Shape, declared: Parameter, at: Location, document: Document
) -> Shape:
    given = declared.model_dump(by_alias=True, exclude_none=True)
    known = [*_FORMAT_KINDS, *_FORMAT_PATTERNS, *_TEXT_FORMATS]
    if declared.format in _FORMAT_PATTERNS:
        given.setdefault("pattern", _FORMAT_PATTERNS[declared.format])
    elif declared.format == "lucene":
        given.setdefault("maxLength", MAX_TEXT_LENGTH)
    elif declared.format and declared.format not in known:
        advice = suggest(declared.format, known, "use `pattern`")
        message = f'kggen does not enforce the format "{declared.format}"'
        document.report(
            (*at, "format"), "unknown-format", message, advice, severity="warning"
        )
    if "type" not in shape and declared.enum:
        kinds = {type(member).__name__ for member in declared.enum}
        shape = {
            "type": {"str": "string", "int": "integer"}.get("".join(kinds), "number")
        }
    rules = {key: given[key] for key in given if key in _ALL_RULES}
    suited = _RULES.get(shape.get("type", ""), ())
    for key in [key for key in rules if key not in suited]:
        message = (
            f"`{key}` does not apply to a parameter of type {shape.get('type', 'any')}"
        )
        document.report(
            (*at, key),
            "invalid-value",
            message,
            "set `type`, or remove it",
            on_key=True,
        )
        del rules[key]
    if "format" in shape:  # a date is read as one, whatever pattern describes its text
        rules = {key: rule for key, rule in rules.items() if key == "enum"}
    description = declared.description or declared.title
    return (
        shape
        | rules
        | shapes.present(description=description, default=declared.default)
    )
