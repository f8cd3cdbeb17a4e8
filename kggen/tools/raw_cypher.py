"""`execute_cypher`, which brings the checker into the package."""

from collections.abc import Mapping

from kggen.cypher.guard import DEFAULT_PROCEDURES
from kggen.manifest.model import Node, Relationship
from kggen.runtime.tools.raw_cypher import RawCypher
from kggen.tools import shapes
from kggen.tools.checker_schema import checker_schema
from kggen.tools.tool import Context, Recipe, Tool

ALLOW_WRITES = "execute_cypher_writes"
# Its values may be null, so the tool checks them itself.
PARAMETERS = shapes.padded(shapes.MAP)


def execute_cypher(context: Context) -> Tool:
    writes = ALLOW_WRITES in context.generated
    kind = "Cypher statement" if writes else "read-only Cypher query"
    return Tool(
        name="execute_cypher",
        description=f"Run a {kind} when no other tool fits. It is checked first.",
        arguments=shapes.arguments(
            {
                "query_type": shapes.one_of(
                    ["match", "create", "merge", "delete", "update"]
                ),
                "cypher": shapes.TEXT,
            },
            parameters=PARAMETERS,
            explanation=shapes.padded(shapes.TEXT),
        ),
        plan=raw_cypher_plan(context, "execute_cypher", writes),
        writes=writes,
        destructive=writes,
        idempotent=not writes,
    )


def raw_cypher_plan(context: Context, tool: str, writes: bool) -> RawCypher:
    """Also reports hidden properties, which a model's own query could read."""
    manifest = context.manifest
    sections: dict[str, Mapping[str, Node | Relationship]] = {
        "nodes": manifest.nodes,
        "relationships": manifest.relationships,
    }
    for section, owners in sections.items():
        for owner, declared in owners.items():
            for name in (name for name, p in declared.properties.items() if p.hidden):
                context.document.report(
                    (section, owner, "properties", name, "hidden"),
                    "hidden-property",
                    f"{tool} sees the whole database, so {owner}.{name} would not be hidden",
                    f"take {tool} out of `generate`, or remove `hidden`",
                    on_key=True,
                )
    allowed = manifest.allow_procedures
    procedures = DEFAULT_PROCEDURES if allowed is None else tuple(allowed)
    return RawCypher(checker_schema(context.graph), procedures, writes)


RECIPES = (Recipe(execute_cypher, None),)
