"""Hand-written statements that end in FORMAT CSV."""

from dataclasses import replace

from kggen.cypher.analysis import analyze
from kggen.manifest.document import Location
from kggen.manifest.kglite_model import CsvServer
from kggen.manifest.model import HandwrittenTool, Manifest
from kggen.runtime.tools.csv_format import CsvFormat, CsvTool
from kggen.tools import shapes
from kggen.tools.tool import Context, Tool


def csv_format(manifest: Manifest) -> CsvFormat:
    server = manifest.extensions.csv_http_server
    if isinstance(server, CsvServer):
        return CsvFormat(server.port)
    return CsvFormat(0 if server else None)


def with_csv(
    tool: Tool, written: HandwrittenTool, at: Location, context: Context
) -> Tool:
    format = csv_format(context.manifest)
    tool = replace(tool, plan=CsvTool(tool.plan, format))
    if format.port is None:
        return tool
    if written.paged:
        message = "a served CSV file holds every row, so it has no pages"
        advice = "remove `paged` or FORMAT CSV"
        context.document.report((*at, "paged"), "invalid-value", message, advice)
    _free_row_counts(tool, written)
    row = shapes.record({"url": shapes.TEXT, "row_count": shapes.INTEGER})
    return replace(tool, row=row)


def _free_row_counts(tool: Tool, written: HandwrittenTool) -> None:
    """`max_rows` does not bound a file, so it must not bound the LIMIT of one."""
    declared = written.parameters.properties if written.parameters else {}
    for name, use in analyze(tool.cypher or "", None).parameters.items():
        shape = tool.arguments["properties"].get(name, {})
        is_declared = name in declared and declared[name].maximum is not None
        if use.role == "limit" and "maximum" in shape and not is_declared:
            shape["maximum"] = shapes.MAX_OFFSET
