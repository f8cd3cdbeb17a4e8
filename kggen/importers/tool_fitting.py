"""Make imported tools fit the manifest's rules without changing what they do."""

import re
from itertools import chain, count

from kggen.cypher.analysis import Analysis, analyze
from kggen.cypher.lexer import CypherSyntaxError, tokenize
from kggen.importers.draft import Draft
from kggen.manifest.model import HandwrittenTool, Manifest
from kggen.manifest.parameters import Parameter
from kggen.naming import GRAPH_MEMBERS, method_name, snake_case
from kggen.tools.generated import RECIPES
from kggen.tools.parameters import is_optional

_SCHEMA_TOOL = "get_graph_schema"


def fit_tools(draft: Draft) -> None:
    manifest = draft.manifest
    manifest.instructions = _tidy(manifest.instructions)
    for tool in manifest.tools:
        tool.description = _tidy(tool.description)
        tool.cypher = _tidy_cypher(tool.cypher or "")
        analysis = analyze(tool.cypher, None)
        tool.writes = analysis.writes
        if not analysis.errors:
            _trim_parameters(tool, analysis, draft)
    _choose_generated(draft)
    _choose_names(draft)


def _tidy(text: str | None) -> str | None:
    lines = [line.rstrip() for line in (text or "").strip().split("\n")]
    return "\n".join(lines) + "\n" * (len(lines) > 1) or None


def _tidy_cypher(cypher: str) -> str:
    """Spaces at a line's end can matter, inside a string."""
    tidy = (_tidy(cypher) or "").removesuffix("\n") + "\n"
    try:
        before, after = ([t.text for t in tokenize(text)] for text in (cypher, tidy))
    except CypherSyntaxError:
        return cypher
    return tidy if before == after else cypher


def _trim_parameters(tool: HandwrittenTool, analysis: Analysis, draft: Draft) -> None:
    schema, used = tool.parameters or Parameter(), analysis.parameters
    for name in [name for name in schema.properties if name not in used]:
        draft.note(f"tool {tool.name}, {name}: the statement does not use it")
        del schema.properties[name]
    tool.bound = [name for name in tool.bound if name in used]
    required, schema.required = [n for n in schema.required or () if n in used], None
    # The list is written only where the statement does not imply it.
    if required != [
        n for n in schema.properties if not is_optional(n, schema, used[n])
    ]:
        schema.required = required
    if not schema.properties:
        tool.parameters = None


def _choose_generated(draft: Draft) -> None:
    manifest = draft.manifest
    named = list(dict.fromkeys(manifest.generate or []))
    if _SCHEMA_TOOL in named and not manifest.nodes:
        advice = "add the database as another --from"
        draft.note(f"{_SCHEMA_TOOL}: it needs `nodes`, so it is left out; {advice}")
        named.remove(_SCHEMA_TOOL)
        _rename_in_toolsets(manifest, _SCHEMA_TOOL, None)
    if any(tool.bound for tool in manifest.tools):
        manifest.generate = named
        draft.remarks["generate",] = "not `read`, which would see past bound parameters"
    elif manifest.nodes:
        others = [name for name in named if name != _SCHEMA_TOOL]
        manifest.generate = ["read", *others] if others else None
    else:
        manifest.generate = named or None
    if "execute_cypher" in named:
        # Nothing can be hidden from raw Cypher, and the compiler says so.
        for _, declared in draft.properties():
            declared.hidden = False


def _choose_names(draft: Draft) -> None:
    """Names that vendors accept, and that nothing else in the package has."""
    manifest = draft.manifest
    chosen = manifest.generate or []
    reads = "read" in chosen or (manifest.generate is None and bool(manifest.nodes))
    taken = {
        n for n, r in RECIPES.items() if n in chosen or (reads and r.group == "read")
    }
    taken.update(GRAPH_MEMBERS)
    for tool in manifest.tools:
        name = tool.name
        if not re.fullmatch(r"[A-Za-z][\w-]{0,63}", name, re.ASCII):
            name = snake_case(name, "tool")[:56]
        for candidate in chain([name], (f"{name[:56]}_{n}" for n in count(2))):
            if method_name(candidate) not in taken:
                break
        taken.add(method_name(candidate))
        if candidate != tool.name:
            reason = "is taken" if name == tool.name else "is one that vendors refuse"
            draft.note(f"tool {tool.name}: it is now {candidate}, as the name {reason}")
            _rename_in_toolsets(manifest, tool.name, candidate)
            tool.name = candidate


def _rename_in_toolsets(manifest: Manifest, old: str, new: str | None) -> None:
    for toolset, names in list(manifest.toolsets.items()):
        renamed = (new if name == old else name for name in names)
        manifest.toolsets[toolset] = [name for name in renamed if name]
        if not manifest.toolsets[toolset]:
            del manifest.toolsets[toolset]
