"""`get_graph_schema`, and the schema as a model may see it."""

import json

from kggen.manifest.model import Manifest, Property
from kggen.runtime.tools import graph_schema
from kggen.runtime.tools.schema_text import FORMATS, Schema
from kggen.tools import shapes
from kggen.tools.tool import NODES, Context, Recipe, Tool

_SHOWN = {
    *("description", "required", "default", "enum", "minimum", "maximum"),
    *("min_length", "max_length", "pattern"),
}


def get_graph_schema(context: Context) -> Tool:
    data = json.dumps(public_schema(context.manifest), indent=2, ensure_ascii=False)
    label = shapes.label_name(context.graph) | {"x-unlisted": True}
    return Tool(
        name="get_graph_schema",
        description="Describe the graph's labels, properties and relationships.",
        arguments=shapes.arguments(
            {},
            format=shapes.one_of(FORMATS),
            labels=shapes.described(shapes.padded(shapes.array(label)), "Only these."),
        ),
        plan=graph_schema.get_graph_schema,
        row=shapes.record({"schema": shapes.TEXT}),
        files={"schema.json": data + "\n"},
    )


def public_schema(manifest: Manifest) -> Schema:
    return {
        "nodes": {
            name: shapes.present(
                description=node.description,
                extends=node.extends,
                key=node.key or None,
                properties=_public(node.properties),
            )
            for name, node in manifest.nodes.items()
        },
        "relationships": {
            name: shapes.present(
                description=relationship.description,
                pairs=relationship.pairs,
                properties=_public(relationship.properties),
            )
            for name, relationship in manifest.relationships.items()
        },
    }


def _public(properties: dict[str, Property]) -> Schema:
    return {
        name: {"type": p.type} | p.model_dump(include=_SHOWN, exclude_defaults=True)
        for name, p in properties.items()
        if not p.hidden and p.type != "vector"
    }


RECIPES = (Recipe(get_graph_schema, "read", NODES),)
