"""The modules that a program imports: typed methods, typed rows and `__init__`."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial

from kggen.compiler import Compilation
from kggen.emit.annotations import argument_type, column_type, or_none
from kggen.emit.layout import Layout
from kggen.emit.python_source import Imports, source
from kggen.emit.rendering import python_module
from kggen.naming import DICT_MEMBERS, allocate, attribute_name
from kggen.tools import shapes
from kggen.tools.tool import Tool

# The names that cypher-validator gives these specs.
_SPEC_SHORTCUTS = {
    "query_tool_spec": "execute_cypher",
    "create_node_tool_spec": "create_node",
    "create_relationship_tool_spec": "create_relationship",
    "search_nodes_tool_spec": "search_nodes",
    "find_neighbors_tool_spec": "find_neighbors",
    "find_path_tool_spec": "find_path",
    "get_schema_tool_spec": "get_graph_schema",
    "bulk_create_tool_spec": "bulk_create_nodes",
}


@dataclass(frozen=True)
class Method:
    name: str
    tool: Tool
    parameters: list[str]
    arguments: dict[str, str]
    """The Python name of each of the tool's arguments."""
    row: str
    make_row: str
    overloads: list[tuple[list[str], str]]
    """Parameters and row, for each label."""


def typed_api(compilation: Compilation, layout: Layout) -> Iterator[tuple[str, str]]:
    title = compilation.manifest.name or "a graph"
    names = {tool.name for tool in compilation.tools}
    shortcuts = {key: name for key, name in _SPEC_SHORTCUTS.items() if name in names}
    yield "__init__.py", python_module("init", title=title, shortcuts=shortcuts)
    yield "__main__.py", python_module("main")
    yield "rows.py", _rows(compilation, layout)
    for module, name, is_async in (
        ("sync_graph", "Graph", False),
        ("async_graph", "AsyncGraph", True),
    ):
        imports = Imports()
        imports.add(f"kggen.runtime.{module}", f"Base{name}")
        imports.add(".catalog", "CATALOG")
        methods = [_method(tool, layout, imports) for tool in compilation.tools]
        text = python_module(
            "graph",
            name=name,
            title=title,
            imports=imports,
            methods=methods,
            is_async=is_async,
        )
        yield f"{module.removeprefix('sync_')}.py", text


def _method(tool: Tool, layout: Layout, imports: Imports) -> Method:
    properties, required = tool.arguments["properties"], tool.arguments["required"]
    names = allocate(properties, partial(attribute_name, reserved=["self"]))
    declared = {}
    for name, shape in properties.items():
        annotation = argument_type(shape, imports)
        default = shape.get("default")
        if name in required:
            declared[name] = f"{names[name]}: {annotation}"
        elif isinstance(default, str | int | float):
            declared[name] = f"{names[name]}: {annotation} = {source(default, imports)}"
        else:
            declared[name] = f"{names[name]}: {or_none(annotation, True)} = None"

    def signature(label: str | None = None) -> list[str]:
        own = dict(declared)
        if label is not None:
            own["label"] = (
                f"label: {imports.add('typing', 'Literal')}[{source(label, imports)}]"
            )
        by_keyword = [text for name, text in own.items() if name not in required]
        return [
            *(own[name] for name in required),
            *["*"] * bool(by_keyword),
            *by_keyword,
        ]

    if tool.name in layout.tool_rows:
        row = f"{imports.add('.', 'rows')}.{layout.tool_rows[tool.name]}"
        return Method(layout.methods[tool.name], tool, signature(), names, row, row, [])
    if not tool.rows_are_nodes:
        row = imports.add("kggen.runtime.rows", "Row")
        return Method(layout.methods[tool.name], tool, signature(), names, row, row, [])
    rows = imports.add(".", "rows")
    overloads = [
        (signature(label), f"{rows}.{layout.label_rows[label]}")
        for label in properties["label"]["enum"]
    ]
    if len(overloads) == 1:
        row, overloads = overloads[0][1], []
    else:
        imports.add("typing", "overload")
        row = imports.add("typing", "Any")
    return Method(
        layout.methods[tool.name],
        tool,
        signature(),
        names,
        row,
        f"{rows}.BY_LABEL",
        overloads,
    )


def _rows(compilation: Compilation, layout: Layout) -> str:
    imports = Imports()
    rows = {
        layout.label_rows[name]: shapes.node_row(label)
        for name, label in compilation.graph.labels.items()
    }
    rows |= {
        layout.tool_rows[t.name]: t.row
        for t in compilation.tools
        if t.row and t.name in layout.tool_rows
    }
    if layout.label_rows:
        imports.add("typing", "Any")
    if rows:
        imports.add("kggen.runtime.rows", "Row")
    classes = {name: list(_columns(row, layout, imports)) for name, row in rows.items()}
    return python_module(
        "rows", imports=imports, classes=classes, by_label=layout.label_rows
    )


def _columns(row: shapes.Shape, layout: Layout, imports: Imports) -> Iterator[str]:
    reserved = {*DICT_MEMBERS, *layout.label_rows.values()}
    # `m.title` reads best as `title`.
    short = {
        name: (
            name.rpartition(".")[2] if name.replace(".", "", 1).isidentifier() else name
        )
        for name in row["properties"]
    }
    spelt = {
        name: s if list(short.values()).count(s) == 1 else name
        for name, s in short.items()
    }
    attributes = allocate(spelt, lambda name: attribute_name(spelt[name], reserved))
    for name, shape in row["properties"].items():
        annotation = or_none(
            column_type(shape, imports, layout.label_rows), name not in row["required"]
        )
        label = shape.get("items", shape).get("x-label")
        arguments = [
            source(name, imports),
            *([layout.label_rows[label]] if label else []),
        ]
        if label or attributes[name] != name:
            read = (
                f"{imports.add('kggen.runtime.rows', 'column')}({', '.join(arguments)})"
            )
            yield f"{attributes[name]}: {annotation} = {read}"
        else:
            yield f"{name}: {annotation}"
