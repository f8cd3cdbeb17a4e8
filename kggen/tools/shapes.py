"""The shapes of arguments and rows, each described once, as JSON Schema.

Beyond the standard keywords:

- `format` also names the graph's other types (see FORMATS), and two open ones: VALUE,
  which is read by a property's type, and DATA, which is any JSON. "period" is a
  year, month, day or moment, which the tool reads itself.
- An object without `properties` is a free map.
- `title` names a type of the package: Label, RelationshipType or a nested model.
- `x-padded` says that an empty value means the same as none.
- `x-label` says that an object is a whole node of that label.
- `x-unlisted` says that an enum is not worth its tokens in a spec.
- `x-open` says that a spec shows an enum, but the tool also reads other words.
- `x-exact` says that a number may be an integer, and then stays one.
- `x-nullable` says that an item of an array may be null.
"""

from collections.abc import Collection, Iterable
from typing import Any

from kggen.manifest.graph import Graph, Label
from kggen.runtime.tools.filters import OPERATORS
from kggen.runtime.values import element_type

Shape = dict[str, Any]

JSON_TYPES = {
    "string": "string",
    "integer": "integer",
    "float": "number",
    "boolean": "boolean",
}
FORMATS = {
    "date": "date",
    "datetime": "date-time",
    "local_datetime": "local-date-time",
    "time": "time",
    "local_time": "local-time",
    "duration": "duration",
    "point": "point",
    "any": "property",
}
NUMBER_RULES = (
    "minimum",
    "maximum",
    "exclusiveMinimum",
    "exclusiveMaximum",
    "multipleOf",
)
VALUE: Shape = {"format": "value"}
DATA: Shape = {"format": "data"}
TEXT: Shape = {"type": "string"}
INTEGER: Shape = {"type": "integer"}
BOOLEAN: Shape = {"type": "boolean"}
MAP: Shape = {"type": "object"}

# Neo4j takes no SKIP or LIMIT that is much larger.
MAX_OFFSET = 1_000_000_000
LIMIT: Shape = {"type": "integer", "minimum": 1}
OFFSET: Shape = {"type": "integer", "minimum": 0, "maximum": MAX_OFFSET}


def present(**keywords: Any) -> Shape:
    return {key: value for key, value in keywords.items() if value is not None}


def described(shape: Shape, description: str | None) -> Shape:
    return shape | present(description=description)


def padded(shape: Shape) -> Shape:
    return shape | {"x-padded": True}


def array(items: Shape, **keywords: Any) -> Shape:
    return {"type": "array", "items": items, **present(**keywords)}


def one_of(members: Iterable[str], title: str | None = None) -> Shape:
    return {"type": "string", "enum": list(members), **present(title=title)}


def record(
    properties: dict[str, Shape],
    optional: Collection[str] = (),
    title: str | None = None,
) -> Shape:
    required = [name for name in properties if name not in optional]
    return MAP | {"properties": properties, "required": required} | present(title=title)


def arguments(required: dict[str, Shape], **optional: Shape) -> Shape:
    return record(required | optional, optional)


def of_type(type_name: str) -> Shape:
    if element := element_type(type_name):
        return array(of_type(element))
    if type_name in JSON_TYPES:
        return {"type": JSON_TYPES[type_name]}
    json_type = {"point": "object", "any": None}.get(type_name, "string")
    return present(type=json_type, format=FORMATS[type_name])


def constrained(shape: Shape, rules: Any) -> Shape:
    """With the rules of a manifest's or the checker's Property. A list's are its items'."""
    each = present(
        enum=list(rules.enum) if rules.enum else None,
        minimum=rules.minimum,
        maximum=rules.maximum,
        pattern=rules.pattern,
    )
    if shape.get("type") == "array":
        lengths = present(minItems=rules.min_length, maxItems=rules.max_length)
        return shape | lengths | {"items": shape["items"] | each}
    return (
        shape | each | present(minLength=rules.min_length, maxLength=rules.max_length)
    )


def new_properties(visible: dict[str, Any]) -> Shape:
    """What a node or relationship is created from."""
    return record(
        {
            name: constrained(of_type(p.type), p) | present(default=p.default)
            for name, p in visible.items()
        },
        [
            name
            for name, p in visible.items()
            if not p.required or p.default is not None
        ],
    )


def node_row(label: Label) -> Shape:
    identity = {} if label.key else {"_id": TEXT}
    return record(
        identity | {name: of_type(p.type) for name, p in label.visible.items()},
        [name for name, p in label.visible.items() if not p.required],
    )


def label_name(graph: Graph) -> Shape:
    return one_of(graph.labels, "Label")


def relationship_name(graph: Graph) -> Shape:
    return one_of(graph.relationships, "RelationshipType")


PROPERTIES: Shape = MAP | {"additionalProperties": VALUE}
FILTER = record(
    {"property": TEXT, "op": one_of(OPERATORS), "value": padded(VALUE)},
    optional=["value"],
    title="Filter",
)
FILTERS = padded(array(FILTER))
