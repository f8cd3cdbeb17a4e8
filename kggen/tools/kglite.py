"""The `kglite` group: the tools that KGLite's own server gives every graph."""

from kggen.manifest.kglite import GROUP
from kggen.runtime.tools import overview
from kggen.runtime.tools import ping as liveness
from kggen.runtime.tools.cypher_query import CypherQuery
from kggen.tools import shapes
from kggen.tools.csv_format import csv_format
from kggen.tools.graph_schema import get_graph_schema
from kggen.tools.raw_cypher import PARAMETERS, raw_cypher_plan
from kggen.tools.tool import Context, Recipe, Tool


def cypher_query(context: Context) -> Tool:
    csv = csv_format(context.manifest)
    export = "CSV" if csv.port is None else "the URL of a CSV file with every row"
    return Tool(
        name="cypher_query",
        description=(
            "Run a read-only Cypher query. It is checked first. "
            f"End it with FORMAT CSV to get {export}."
        ),
        arguments=shapes.arguments(
            {"query": shapes.TEXT},
            params=shapes.described(PARAMETERS, "The value of each $parameter."),
        ),
        plan=CypherQuery(
            raw_cypher_plan(context, "cypher_query", writes=False),
            csv,
            allow_algorithms=context.manifest.allow_procedures is None,
        ),
    )


def graph_overview(context: Context) -> Tool:
    is_declared = bool(context.graph.labels)
    labels = shapes.padded(shapes.array(shapes.TEXT))
    return Tool(
        name="graph_overview",
        description=(
            "Describe the graph's labels, properties and relationships. "
            "Call it before you write Cypher."
        ),
        arguments=shapes.arguments(
            {}, types=shapes.described(labels, "Only these labels.")
        ),
        plan=overview.Overview(
            (context.manifest.overview_prefix or "").strip(), is_declared
        ),
        row=shapes.record({"overview": shapes.TEXT}),
        files=get_graph_schema(context).files if is_declared else {},
    )


def ping(context: Context) -> Tool:
    return Tool(
        name="ping",
        description='Check that the tools answer. Returns `message`, or "pong".',
        arguments=shapes.arguments({}, message=shapes.padded(shapes.TEXT)),
        plan=liveness.ping,
        row=shapes.record({"message": shapes.TEXT}),
    )


RECIPES = tuple(Recipe(build, GROUP) for build in (cypher_query, graph_overview, ping))
