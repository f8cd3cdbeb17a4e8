"""The graph as the Cypher checker takes it."""

from kggen.cypher import schema
from kggen.manifest.graph import Graph
from kggen.manifest.model import Property

_SHARED_FIELDS = {
    *("type", "required", "hidden", "minimum", "maximum", "min_length", "max_length"),
    *("pattern", "description", "dimensions"),
}


def checker_schema(graph: Graph) -> schema.Schema | None:
    if not graph.labels:
        return None
    return schema.Schema(
        {
            name: schema.Label(_properties(label.properties), label.lineage[:-1])
            for name, label in graph.labels.items()
        },
        {
            name: schema.Relationship(r.pairs, _properties(r.properties))
            for name, r in graph.relationships.items()
        },
    )


def _properties(declared: dict[str, Property]) -> dict[str, schema.Property]:
    return {
        name: schema.Property(
            enum=tuple(p.enum or ()), **p.model_dump(include=_SHARED_FIELDS)
        )
        for name, p in declared.items()
    }
