"""The checker's types as the shapes of arguments and columns."""

from kggen.cypher.types import Type
from kggen.manifest.graph import Graph
from kggen.tools import shapes
from kggen.tools.shapes import Shape


def _simple(kind: str) -> Shape | None:
    if kind == "number":
        return {"type": "number", "x-exact": True}
    is_typed = kind in (*shapes.JSON_TYPES, *shapes.FORMATS, "vector") and kind != "any"
    return shapes.of_type(kind) if is_typed else None


def argument_shape(inferred: Type) -> Shape:
    if inferred.kind == "list":
        shape = shapes.array(argument_shape(inferred.element or Type("any")))
    elif inferred.kind == "map" and inferred.fields:
        fields = {name: argument_shape(field) for name, field in inferred.fields}
        shape = shapes.record(
            fields, [name for name, f in inferred.fields if f.nullable]
        )
    elif inferred.kind == "map":
        shape = shapes.MAP | {"additionalProperties": shapes.DATA}
    else:
        shape = _simple(inferred.kind) or shapes.DATA
    if source := inferred.source:
        if source.dimensions:
            shape = shape | {
                "minItems": source.dimensions,
                "maxItems": source.dimensions,
            }
        elif "type" in shape:
            shape = shapes.constrained(shape, source)
        shape = shapes.described(shape, source.description)
    return dict(shape)


def column_shape(inferred: Type, graph: Graph) -> Shape:
    """Types only: what is stored may be outside the manifest's enums and bounds."""
    if inferred.kind == "list":
        element = inferred.element or Type("any")
        items = column_shape(element, graph)
        return shapes.array(items | {"x-nullable": True} if element.nullable else items)
    if inferred.kind == "node":
        known = [
            graph.labels[name]
            for name in sorted(inferred.names)
            if name in graph.labels
        ]
        for label in known:
            if all(label.name in other.lineage for other in known):
                return shapes.MAP | {"x-label": label.name}
    if inferred.kind in ("node", "relationship", "path", "map"):
        return shapes.MAP
    return _simple(inferred.kind) or shapes.DATA
