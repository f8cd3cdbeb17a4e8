"""A package's README."""

import re
from collections.abc import Iterator

from kggen.compiler import Compilation
from kggen.emit.rendering import rendered
from kggen.emit.vendors import MOST_LISTED_NAMES, plain_schema
from kggen.manifest.graph import Graph
from kggen.runtime.tools.schema_text import as_markdown
from kggen.tools.graph_schema import public_schema
from kggen.tools.shapes import Shape
from kggen.tools.tool import Tool


def readme(compilation: Compilation) -> str:
    graph = compilation.graph
    is_drawable = 0 < len(graph.labels) <= MOST_LISTED_NAMES
    return rendered(
        "docs/README.md",
        manifest=compilation.manifest,
        toolsets=compilation.toolsets,
        limits=compilation.limits,
        tools=[
            (tool, list(_arguments(tool)), _fence(tool.cypher or ""))
            for tool in compilation.tools
        ],
        diagram=list(_diagram(graph)) if is_drawable else [],
        schema=as_markdown(public_schema(compilation.manifest)),
    )


def _arguments(tool: Tool) -> Iterator[tuple[str, str, str]]:
    described = plain_schema(tool.arguments)["properties"]
    for name, shape in tool.arguments["properties"].items():
        needed = "Required. " if name in tool.arguments["required"] else ""
        yield name, _type_name(shape), needed + described[name].get("description", "")


def _type_name(shape: Shape) -> str:
    if "items" in shape:
        return f"list of {_type_name(shape['items'])}"
    if "title" in shape:
        return str(shape["title"])
    if "enum" in shape:
        return ", ".join(map(str, shape["enum"]))
    return str(shape.get("format", shape["type"]) if "type" in shape else "any")


def _fence(text: str) -> str:
    return "`" * max([3, *(len(run) + 1 for run in re.findall("`+", text))])


def _diagram(graph: Graph) -> Iterator[str]:
    """Mermaid's flowchart lines."""

    def quoted(name: str) -> str:
        return '"' + re.sub(r"[^\w ]", lambda m: f"#{ord(m[0])};", name) + '"'

    ids = {name: f"n{number}" for number, name in enumerate(graph.labels)}
    for name, label in graph.labels.items():
        yield f"{ids[name]}([{quoted(name)}])"
        if len(label.lineage) > 1:
            yield f"{ids[name]} -. extends .-> {ids[label.lineage[-2]]}"
    for name, relationship in graph.relationships.items():
        for source, target in relationship.pairs:
            yield f"{ids[source]} -->|{quoted(name)}| {ids[target]}"
