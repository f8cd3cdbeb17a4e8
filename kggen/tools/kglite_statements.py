"""A hand-written tool of a KGLite manifest, whose Cypher may be KGLite's own."""

from dataclasses import replace

from kggen.cypher.kglite import is_dialect, reading
from kggen.cypher.schema import Schema
from kggen.diagnostics import Diagnostic
from kggen.manifest.document import Location
from kggen.manifest.model import HandwrittenTool
from kggen.tools.handwritten import handwritten_tool
from kggen.tools.tool import Context, Tool

# A stand-in has other variables, types and columns than the statement that runs.
_UNTRUE_OF_STAND_INS = (
    *("duplicate-name", "invalid-aggregation", "invalid-clause"),
    *("type-mismatch", "unbound-variable"),
)


def kglite_tool(
    written: HandwrittenTool, at: Location, context: Context, schema: Schema | None
) -> Tool | None:
    checked, runnable = reading(written.cypher or "")
    if runnable and written.paged:  # paging is written into the text that is checked
        checked, runnable = runnable, None
    ignore = [*written.ignore, *(_UNTRUE_OF_STAND_INS if runnable else ())]
    written = written.model_copy(update={"cypher": checked or None, "ignore": ignore})
    diagnostics = context.document.diagnostics
    before = len(diagnostics)
    tool = handwritten_tool(written, at, context, schema)
    diagnostics[before:] = map(_softened, diagnostics[before:])
    if not tool or not runnable:
        return tool
    if "not-portable" not in ignore:
        message = "only KGLite has this statement's syntax, so it is checked in part"
        advice = "to run it on Neo4j, write it in standard Cypher"
        context.document.report(
            (*at, "cypher"), "not-portable", message, advice, severity="warning"
        )
    cypher = runnable.strip()
    plan = replace(tool.plan, cypher=cypher, columns=(), headers=(), bare=None)
    return replace(tool, cypher=cypher, plan=plan, row=None)


def _softened(found: Diagnostic) -> Diagnostic:
    if found.severity != "error" or not is_dialect(found.code, found.message):
        return found
    return replace(
        found,
        severity="warning",
        message=f"on Neo4j, {found.message}",
        suggestion=f"KGLite may run this. To keep it, add `ignore: [{found.code}]`.",
    )
