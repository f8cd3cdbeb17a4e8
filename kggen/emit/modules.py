"""The modules of labels, relationship types and tools, and the tables that name them."""

from collections.abc import Iterator
from typing import Any

from kggen.compiler import Compilation
from kggen.emit.layout import Layout, suffixed
from kggen.emit.models import model_classes
from kggen.emit.python_source import Code, Imports, block, source
from kggen.emit.rendering import python_module
from kggen.manifest.graph import Graph, Label, RelationshipType
from kggen.runtime import catalog
from kggen.runtime.tables import NodeTable, RelationshipTable
from kggen.tools import shapes
from kggen.tools.embeddings import vector_lengths
from kggen.tools.tool import OWN_STATEMENTS, ModelOf, Tool


def modules(compilation: Compilation, layout: Layout) -> Iterator[tuple[str, str]]:
    graph = compilation.graph
    for label in graph.labels.values():
        about = label.description or f"Nodes with the label {label.name}."
        yield layout.path("nodes", label.name, ".py"), _module(
            about, "TABLE", _node_table(label, graph)
        )
    for relationship in graph.relationships.values():
        about = (
            relationship.description
            or f"Relationships of the type {relationship.name}."
        )
        table = RelationshipTable(
            **_shared_fields(relationship), pairs=relationship.pairs
        )
        yield layout.path("relationships", relationship.name, ".py"), _module(
            about, "TABLE", table
        )
    for tool in compilation.tools:
        yield layout.path("tools", tool.name, ".py"), _tool_module(tool)
    for folder, names in layout.modules.items():
        if names:
            yield f"{folder}/__init__.py", ""
    yield from _tables(compilation, layout)


def _shared_fields(owner: Label | RelationshipType) -> dict[str, Any]:
    model = ModelOf(
        suffixed("Properties", owner.name), shapes.new_properties(owner.visible)
    )
    return {
        "name": owner.name,
        "model": model,
        "statements": OWN_STATEMENTS,
        "types": {name: declared.type for name, declared in owner.visible.items()},
        "withheld": tuple(
            name for name in owner.properties if name not in owner.visible
        ),
    }


def _node_table(label: Label, graph: Graph) -> NodeTable:
    def reached(direction: str) -> dict[str, tuple[str, ...]]:
        return {
            hop.relationship.name: tuple(dict.fromkeys(far for _, far in hop.ends))
            for hop in graph.hops[label.name]
            if hop.direction == direction
        }

    return NodeTable(
        **_shared_fields(label),
        key=label.key,
        required=tuple(name for name, p in label.visible.items() if p.required),
        indexed=label.indexed,
        unique=tuple(
            (u.label, u.properties)
            for u in label.uniques
            if u.properties[0] in label.visible
        ),
        ancestors=label.lineage[:-1],
        descendants=label.descendants,
        outgoing=reached("out"),
        incoming=reached("in"),
    )


def _tool_module(tool: Tool) -> str:
    arguments: Any = ModelOf("Arguments", tool.arguments)
    entry = catalog.Tool(arguments, tool.plan, tool.limits)
    return _module(tool.description, "TOOL", entry, tool.cypher)


def _module(about: str, name: str, value: Any, cypher: str | None = None) -> str:
    """A module that defines one value, after the models and the statement that it uses."""
    imports = Imports(depth=1)
    models: dict[str, shapes.Shape] = {}

    def standing_in(value: Any) -> Any:
        if isinstance(value, ModelOf):
            models[value.name] = value.shape
            return Code(value.name)
        if value is OWN_STATEMENTS:
            return Code(
                f"{imports.add('kggen.runtime.statements', 'Statements')}(__file__)"
            )
        return Code("CYPHER") if cypher and value is cypher else value

    expression = source(value, imports, standing_in)
    return python_module(
        "module",
        about=about,
        imports=imports,
        cypher=cypher and block(cypher),
        classes=model_classes(models, imports) if models else "",
        definitions={name: expression},
    )


def _tables(compilation: Compilation, layout: Layout) -> Iterator[tuple[str, str]]:
    package: Any = Code('__name__.rpartition(".")[0]')
    imports = Imports()
    toolsets: Any = Code(imports.add(".toolsets", "TOOLSETS"))
    tables = catalog.Catalog(
        package=package,
        limits=compilation.limits,
        tools=layout.modules["tools"],
        toolsets=toolsets,
        labels=layout.modules["nodes"],
        relationships=layout.modules["relationships"],
        bound=tuple(dict.fromkeys(name for t in compilation.tools for name in t.bound)),
        vectors=vector_lengths(compilation.graph),
    )
    about = "The dispatch tables: the module of each tool, label and relationship type."
    yield "catalog.py", _values(about, imports, {"CATALOG": source(tables, imports)})

    sets = {
        "TOOLSETS: dict[str, tuple[str, ...]]": source(compilation.toolsets, imports)
    }
    yield "toolsets.py", _values("Named subsets of the tools.", Imports(), sets)

    imports = Imports()
    index = imports.add("kggen.runtime.indexes", "Index")
    needed = {f"INDEXES: tuple[{index}, ...]": source(compilation.indexes, imports)}
    yield "indexes.py", _values("What `setup` creates.", imports, needed)

    imports = Imports()
    graph = compilation.graph
    names = {
        alias: imports.add("typing", "Literal") + source(list(members), imports)
        for alias, members in (
            ("Label", graph.labels),
            ("RelationshipType", graph.relationships),
        )
        if members
    }
    if names:
        yield "names.py", _values(
            "The graph's labels and relationship types.", imports, names
        )


def _values(about: str, imports: Imports, definitions: dict[str, str]) -> str:
    return python_module(
        "module",
        about=about,
        imports=imports,
        cypher=None,
        classes="",
        definitions=definitions,
    )
