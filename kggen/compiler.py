"""The front half of a build: from a manifest's file to its tools and diagnostics."""

import re
from dataclasses import dataclass, field, replace
from pathlib import Path

from kggen.diagnostics import Diagnostic, has_errors
from kggen.manifest.document import Document, Location, Unreadable
from kggen.manifest.fields import suggest
from kggen.manifest.graph import Graph
from kggen.manifest.load import load_manifest
from kggen.manifest.model import Manifest
from kggen.naming import GRAPH_MEMBERS, method_name
from kggen.runtime.catalog import Limits
from kggen.runtime.indexes import Index
from kggen.tools.checker_schema import checker_schema
from kggen.tools.generated import chosen_names, generated_tools
from kggen.tools.handwritten import handwritten_tool
from kggen.tools.indexes import indexes
from kggen.tools.tool import Context, Tool

_TOOL_NAME = r"[A-Za-z][A-Za-z0-9_-]{0,63}"
_LONGEST_DESCRIPTION = 1024


@dataclass(frozen=True)
class Compilation:
    diagnostics: list[Diagnostic]
    manifest: Manifest
    graph: Graph
    limits: Limits
    tools: list[Tool] = field(default_factory=list)
    toolsets: dict[str, tuple[str, ...]] = field(default_factory=dict)
    indexes: tuple[Index, ...] = ()

    @property
    def ok(self) -> bool:
        return not has_errors(self.diagnostics)


def compile_manifest(path: Path) -> Compilation:
    try:
        document = Document.read(path)
    except Unreadable as error:
        empty = Manifest()
        return Compilation([error.diagnostic], empty, Graph(empty), _limits(empty))
    manifest = load_manifest(document)
    context = Context(manifest, Graph(manifest), _limits(manifest), document)
    context = replace(context, generated=chosen_names(context))
    tools = generated_tools(context)
    generated = [tool.name for tool in tools]
    tools += _handwritten_tools(context, generated)
    toolsets = _toolsets(context, [*generated, *(tool.name for tool in manifest.tools)])
    needed = tuple(
        dict.fromkeys([*indexes(context), *(i for t in tools for i in t.indexes)])
    )
    if not tools and not has_errors(document.diagnostics):
        advice = "add `nodes`, `tools` or `generate`"
        document.report((), "missing-key", "this manifest gives no tools", advice)
    diagnostics = sorted(
        set(document.diagnostics), key=lambda d: (d.position, d.message)
    )
    return Compilation(
        diagnostics, manifest, context.graph, context.limits, tools, toolsets, needed
    )


def _limits(manifest: Manifest) -> Limits:
    limits = Limits(**manifest.limits.model_dump())
    return limits._replace(default_rows=min(limits.default_rows, limits.max_rows))


def _handwritten_tools(context: Context, generated: list[str]) -> list[Tool]:
    schema = checker_schema(context.graph) if context.manifest.tools else None
    owners = dict.fromkeys(generated, "a generated tool")
    owners |= dict.fromkeys(GRAPH_MEMBERS, "a member of the graph object")
    tools = []
    for index, written in enumerate(context.manifest.tools):
        at = ("tools", index)
        _claim_name(written.name, (*at, "name"), owners, context.document)
        if len(written.description or "") > _LONGEST_DESCRIPTION:
            message = (
                f"some hosts refuse more than {_LONGEST_DESCRIPTION} characters here"
            )
            place, advice = (*at, "description"), "move details to `instructions`"
            context.document.report(
                place, "long-description", message, advice, severity="warning"
            )
        if tool := handwritten_tool(written, at, context, schema):
            tools.append(tool)
    return tools


def _claim_name(
    name: str, at: Location, owners: dict[str, str], document: Document
) -> None:
    if document.reported(at):
        return
    if not name:
        document.report(at, "missing-key", "this tool has no name", "add `name`")
    elif not re.fullmatch(_TOOL_NAME, name):
        advice = "use up to 64 ASCII letters, digits, _ and -, with a letter first"
        document.report(
            at, "invalid-name", f'vendors refuse a tool named "{name}"', advice
        )
    elif (method := method_name(name)) in owners:
        message = f'the name "{method}" is taken by {owners[method]}'
        document.report(at, "duplicate-name", message, "rename this tool")
    else:
        owners[method] = f"the tool on line {document.position(at).line}"


def _toolsets(context: Context, known: list[str]) -> dict[str, tuple[str, ...]]:
    for toolset, names in context.manifest.toolsets.items():
        for index, name in enumerate(names):
            if name not in known:
                advice = suggest(name, known, "add it to `tools` or `generate`")
                at, message = ("toolsets", toolset, index), f'there is no tool "{name}"'
                context.document.report(at, "unknown-tool", message, advice)
    return {
        key: tuple(dict.fromkeys(names))
        for key, names in context.manifest.toolsets.items()
    }
