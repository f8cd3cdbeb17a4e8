"""The front half of a build: from a manifest's file to its tools and diagnostics."""

import re
from dataclasses import dataclass, field, replace
from pathlib import Path

from kggen.diagnostics import Diagnostic, has_errors
from kggen.manifest.document import Document, Location, Unreadable
from kggen.manifest.fields import suggest
from kggen.manifest.graph import Graph
from kggen.manifest.kglite import is_kglite, roots_from
from kggen.manifest.load import load_manifest
from kggen.manifest.model import Manifest
from kggen.naming import GRAPH_MEMBERS, method_name
from kggen.runtime.catalog import Limits
from kggen.runtime.indexes import Index
from kggen.tools import bundled
from kggen.tools.checker_schema import checker_schema
from kggen.tools.csv_format import with_csv
from kggen.tools.generated import chosen_names, generated_tools
from kggen.tools.handwritten import handwritten_tool
from kggen.tools.indexes import indexes
from kggen.tools.kglite_statements import kglite_tool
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


def compile_manifest(path: Path, output: Path | None = None) -> Compilation:
    """`output` is the package's folder, from which it must find its source roots."""
    try:
        document = Document.read(path)
    except Unreadable as error:
        empty = Manifest()
        return Compilation([error.diagnostic], empty, Graph(empty), _limits(empty))
    manifest = load_manifest(document)
    if output and manifest.source_roots and not has_errors(document.diagnostics):
        manifest.source_roots = roots_from(output, path, manifest.source_roots)
    context = Context(manifest, Graph(manifest), _limits(manifest), document)
    context = replace(context, generated=chosen_names(context))
    overrides = bundled.read_overrides(context)
    offered = [
        n for n in context.generated if bundled.is_offered(n, manifest, overrides)
    ]
    context = replace(context, generated=tuple(offered))
    owners = dict.fromkeys(GRAPH_MEMBERS, "a member of the graph object")
    tools = _generated_tools(context, overrides, owners)
    handwritten = _handwritten_tools(context, owners)
    tools += bundled.offered_handwritten(handwritten, manifest, overrides)
    # A tool that has errors is still known by its name.
    faulty = {t.name for t in manifest.tools if t.is_cypher} - {
        t.name for t in handwritten
    }
    known = [*(tool.name for tool in tools), *sorted(faulty)]
    bundled.check_allow_list(context, known)
    toolsets = _toolsets(context, known)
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


def _generated_tools(
    context: Context, overrides: bundled.Overrides, owners: dict[str, str]
) -> list[Tool]:
    tools = generated_tools(context)
    renamed = {name for name, (entry, _) in overrides.items() if entry.rename}
    owners |= {t.name: "a generated tool" for t in tools if t.name not in renamed}
    for entry, at in (overrides[t.name] for t in tools if t.name in overrides):
        if entry.rename:
            _claim_name(entry.rename, (*at, "rename"), owners, context.document)
        _check_description(entry.description, at, context.document)
    return [bundled.overridden(tool, overrides) for tool in tools]


def _handwritten_tools(context: Context, owners: dict[str, str]) -> list[Tool]:
    schema = checker_schema(context.graph) if context.manifest.tools else None
    compile_tool = kglite_tool if is_kglite(context.document) else handwritten_tool
    tools = []
    for index, written in enumerate(context.manifest.tools):
        if not written.is_cypher:
            continue
        at = ("tools", index)
        _claim_name(written.name, (*at, "name"), owners, context.document)
        _check_description(written.description, at, context.document)
        if tool := compile_tool(written, at, context, schema):
            tools.append(with_csv(tool, written, at, context) if tool.csv else tool)
    return tools


def _check_description(text: str | None, at: Location, document: Document) -> None:
    if len(text or "") > _LONGEST_DESCRIPTION:
        message = f"some hosts refuse more than {_LONGEST_DESCRIPTION} characters here"
        place, advice = (*at, "description"), "move details to `instructions`"
        document.report(place, "long-description", message, advice, severity="warning")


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
