"""The Python name of everything in a package, allocated once."""

from functools import partial

from kggen.compiler import Compilation
from kggen.naming import allocate, class_name, method_name, module_name


class Layout:
    def __init__(self, compilation: Compilation) -> None:
        graph = compilation.graph
        tools = [tool.name for tool in compilation.tools]
        self.modules = {
            "nodes": allocate(graph.labels, module_name),
            "relationships": allocate(graph.relationships, module_name),
            "tools": allocate(tools, module_name),
        }
        self.methods = {name: method_name(name) for name in tools}
        self.label_rows = allocate(graph.labels, partial(suffixed, "Row"))
        with_rows = [t.name for t in compilation.tools if t.row and t.row["properties"]]
        self.tool_rows = allocate(
            with_rows, partial(suffixed, "Row"), self.label_rows.values()
        )

    def path(self, folder: str, owner: str, suffix: str) -> str:
        return f"{folder}/{self.modules[folder][owner]}{suffix}"


def suffixed(suffix: str, name: str) -> str:
    return class_name(name) + suffix
