"""Which fields suit a property of each type, and whether their values do."""

from typing import Any

from kggen.manifest.document import Document, Location
from kggen.manifest.fields import suggest
from kggen.manifest.literals import check_bounds, check_literals, check_pattern
from kggen.manifest.model import Property
from kggen.runtime.values import element_type

_NUMBERS = ("integer", "float")
# On a list, these constrain each item.
_ITEM_FIELDS = {
    "minimum": _NUMBERS,
    "maximum": _NUMBERS,
    "pattern": ("string",),
    "fulltext": ("string",),
    "enum": ("string", "boolean", "date", *_NUMBERS),
}


def check_property(declared: Property, at: Location, document: Document) -> None:
    def refuse(field: str, code: str, message: str, advice: str) -> None:
        if not (document.reported(at) or document.reported((*at, "type"))):
            document.report((*at, field), code, message, advice, on_key=True)
        setattr(declared, field, Property.model_fields[field].default)

    for field in _unsuited_fields(declared):
        message = f"`{field}` does not apply to a property of type {declared.type}"
        refuse(field, "invalid-value", message, f"remove `{field}`, or change `type`")
    if declared.unique and at[0] == "relationships":
        message = "only a node's properties can be unique"
        refuse("unique", "invalid-value", message, "remove `unique`")
    if declared.embeds and at[0] == "relationships":
        message = "only a node's vectors are kept current"
        refuse("embeds", "invalid-value", message, "remove `embeds`")
    for field in ("required", "fulltext"):
        if declared.hidden and getattr(declared, field):
            message = f"a hidden property cannot be `{field}`"
            refuse(field, "hidden-property", message, f"remove `hidden` or `{field}`")
    lacks_length = declared.type == "vector" and declared.dimensions is None
    if lacks_length and not document.reported((*at, "dimensions")):
        advice = "write it as {type: vector, dimensions: 384}"
        document.report(at, "missing-key", "a vector needs `dimensions`", advice)

    for low, high in (("minimum", "maximum"), ("min_length", "max_length")):
        check_bounds(
            getattr(declared, low), getattr(declared, high), (*at, low), document
        )
    if not check_pattern(declared.pattern, (*at, "pattern"), document):
        declared.pattern = None
    check_literals(declared, declared.type, at, document)


def check_sources(
    own: dict[str, Property],
    known: dict[str, Property],
    at: Location,
    document: Document,
) -> None:
    """Each `embeds` in `own` must name a text among `known`, which has inherited ones."""
    for name, declared in own.items():
        if declared.embeds is None:
            continue
        source, place = known.get(declared.embeds), (*at, "properties", name, "embeds")
        if source is None:
            texts = [key for key, p in known.items() if p.type == "string"]
            message = f'no property "{declared.embeds}" is declared'
            advice = suggest(declared.embeds, texts, "declare it")
            document.report(place, "unknown-property", message, advice)
        elif source.type != "string":
            message = f'"{declared.embeds}" is of type {source.type}, not string'
            document.report(place, "type-mismatch", message, "name a text property")
        elif source.hidden and not declared.hidden:
            message = f'searching this would reveal the hidden "{declared.embeds}"'
            advice = "mark the vector `hidden` too"
            document.report(place, "hidden-property", message, advice)
        else:
            continue
        declared.embeds = None


def _unsuited_fields(declared: Property) -> list[str]:
    item = element_type(declared.type)
    is_vector = declared.type == "vector"
    has_length = declared.type == "string" or (item is not None and not is_vector)
    suits = {
        field: (item or declared.type) in types and not is_vector
        for field, types in _ITEM_FIELDS.items()
    }
    suits |= dict.fromkeys(["min_length", "max_length"], has_length)
    suits |= dict.fromkeys(["dimensions", "embeds"], is_vector)
    suits |= dict.fromkeys(["unique", "default", "required"], not is_vector)
    return [
        f for f, fits in suits.items() if not fits and _is_set(getattr(declared, f))
    ]


def _is_set(value: Any) -> bool:
    return value is not None and value is not False
