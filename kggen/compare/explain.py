"""Have the database plan each statement of the package, without running any."""

from collections.abc import Iterator
from contextlib import closing
from typing import NamedTuple

from kggen.compare.findings import Finding
from kggen.compiler import Compilation
from kggen.cypher.analysis import Analysis, analyze
from kggen.manifest.document import Location
from kggen.runtime.engines import BlockingEngine, open_engine
from kggen.runtime.errors import ToolError
from kggen.runtime.plan import Query
from kggen.survey.census import Progress
from kggen.survey.database import Database


class Whole(NamedTuple):
    """A statement that can run by itself, unlike the pieces that some tools join."""

    cypher: str
    analysis: Analysis
    tool: str
    at: Location
    about: str


def whole_statements(compilation: Compilation) -> list[Whole]:
    places = {tool.name: i for i, tool in enumerate(compilation.manifest.tools)}
    found: dict[str, Whole] = {}
    for tool in compilation.tools:
        if tool.cypher and tool.name in places:
            written = compilation.manifest.tools[places[tool.name]]
            key = "cypher_file" if written.cypher_file else "cypher"
            at: Location = ("tools", places[tool.name], key)
            analysis = analyze(tool.cypher, None)
            found[tool.name] = Whole(tool.cypher, analysis, tool.name, at, tool.name)
        for folder, owner, name, cypher in tool.statements():
            if cypher not in found and not (analysis := analyze(cypher, None)).errors:
                at = ("generate",) if folder == "tools" else (folder, owner)
                about = f'{tool.name} ("{name}" of {owner})'
                found[cypher] = Whole(cypher, analysis, tool.name, at, about)
    return list(found.values())


def explain(
    statements: list[Whole], database: Database, progress: Progress
) -> Iterator[Finding]:
    progress(f"Explaining {len(statements):,} statements")
    for statement in statements:
        try:
            _plan(statement, database.engine)
        except ToolError as error:
            if error.code in ("unavailable", "timeout"):
                raise
            reason = error.message.partition("\n")[0]
            message = (
                f"the database refuses the statement of {statement.about}: {reason}"
            )
            advice = "check the server's version, its plug-ins and the user's rights"
            yield Finding(
                "contradicts", statement.at, "refused", message, advice, statement.tool
            )


def _plan(statement: Whole, engine: BlockingEngine) -> None:
    cypher, analysis = f"EXPLAIN {statement.cypher}", statement.analysis
    if not engine.embedded:
        engine.run(Query(cypher, {}))
        return
    # KGLite wants every parameter bound, and plans a write only as a writer.
    params = dict.fromkeys(analysis.parameters)
    if not analysis.writes:
        engine.run(Query(cypher, params))
        return
    with closing(open_engine(":memory:")) as scratch:
        scratch.run(Query(cypher, params, writes=True))
