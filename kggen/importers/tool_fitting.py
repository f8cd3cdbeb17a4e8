"""Make imported tools fit the manifest's rules without changing what they do."""

from kggen.cypher.analysis import analyze
from kggen.cypher.lexer import CypherSyntaxError, tokenize
from kggen.importers.draft import Draft
from kggen.manifest.model import HandwrittenTool


def fit_tools(draft: Draft) -> None:
    manifest = draft.manifest
    manifest.instructions = _tidy(manifest.instructions)
    for tool in manifest.tools:
        tool.description = _tidy(tool.description)
        tool.cypher = _tidy_cypher(tool.cypher or "")
        analysis = analyze(tool.cypher, None)
        tool.writes = analysis.writes
        if not analysis.errors:
            _drop_unused(tool, set(analysis.parameters), draft)
    _choose_generated(draft)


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


def _drop_unused(tool: HandwrittenTool, used: set[str], draft: Draft) -> None:
    if not (schema := tool.parameters):
        return
    for name in [name for name in schema.properties if name not in used]:
        draft.note(f"tool {tool.name}, {name}: the statement does not use it")
        del schema.properties[name]
    tool.bound = [name for name in tool.bound if name in used]
    if schema.required:
        schema.required = [name for name in schema.required if name in used]
    if not schema.properties:
        tool.parameters = None


def _choose_generated(draft: Draft) -> None:
    manifest = draft.manifest
    named = list(dict.fromkeys(manifest.generate or []))
    if any(tool.bound for tool in manifest.tools):
        manifest.generate = named
        draft.remarks["generate",] = "not `read`, which would see past bound parameters"
    elif named:
        others = [name for name in named if name != "get_graph_schema"]
        manifest.generate = ["read", *others] if manifest.nodes else named
    if "execute_cypher" in named:
        # Nothing can be hidden from raw Cypher, and the compiler says so.
        for _, declared in draft.properties():
            declared.hidden = False
