"""Have the database plan each statement of the package, without running any."""

from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from functools import partial
from typing import NamedTuple

from kggen.compare.findings import Finding
from kggen.compiler import Compilation
from kggen.cypher.analysis import analyze
from kggen.cypher.lexer import tokenize
from kggen.manifest.document import Location
from kggen.runtime.engines import BlockingEngine, open_engine
from kggen.runtime.errors import ToolError
from kggen.runtime.plan import Query
from kggen.survey.census import Progress
from kggen.survey.database import Database

_AT_ONCE = 4
_PROGRESS_EVERY = 50


class Whole(NamedTuple):
    """A statement that can run by itself, unlike the pieces that some tools join."""

    cypher: str
    writes: bool
    tool: str
    at: Location
    about: str


def whole_statements(compilation: Compilation, embedded: bool) -> list[Whole]:
    """KGLite's version is pinned, so only hand-written statements can surprise it."""
    places = {tool.name: i for i, tool in enumerate(compilation.manifest.tools)}
    found: dict[str, Whole] = {}
    for tool in compilation.tools:
        if tool.cypher and tool.name in places:
            written = compilation.manifest.tools[places[tool.name]]
            key = "cypher_file" if written.cypher_file else "cypher"
            at: Location = ("tools", places[tool.name], key)
            found[tool.name] = Whole(tool.cypher, tool.writes, tool.name, at, tool.name)
        for folder, owner, name, cypher in () if embedded else tool.statements():
            if cypher not in found and not (analysis := analyze(cypher, None)).errors:
                at = ("generate",) if folder == "tools" else (folder, owner)
                about = f'{tool.name} ("{name}" of {owner})'
                found[cypher] = Whole(cypher, analysis.writes, tool.name, at, about)
    return list(found.values())


def explain(
    statements: list[Whole], database: Database, progress: Progress
) -> Iterator[Finding]:
    pool = ThreadPoolExecutor(_AT_ONCE)
    try:
        refusals = pool.map(partial(_refusal, engine=database.engine), statements)
        for done, refusal in enumerate(refusals):
            if done % _PROGRESS_EVERY == 0:
                progress(f"Explaining statements ({done + 1:,}/{len(statements):,})")
            if refusal:
                yield refusal
    finally:
        pool.shutdown(cancel_futures=True)


def _refusal(statement: Whole, engine: BlockingEngine) -> Finding | None:
    try:
        _plan(statement, engine)
    except ToolError as error:
        if error.code in ("unavailable", "timeout"):
            raise
        reason = error.message.partition("\n")[0]
        message = f"the database refuses the statement of {statement.about}: {reason}"
        advice = "check the server's version, its plug-ins and the user's rights"
        at, tool = statement.at, statement.tool
        return Finding("contradicts", at, "refused", message, advice, tool)
    return None


def _plan(statement: Whole, engine: BlockingEngine) -> None:
    cypher = f"EXPLAIN {statement.cypher}"
    if not engine.embedded:
        engine.run(Query(cypher, {}))
        return
    # KGLite wants every parameter bound, and plans a write only as a writer.
    params = {t.value: None for t in tokenize(cypher) if t.kind == "parameter"}
    if not statement.writes:
        engine.run(Query(cypher, params))
        return
    with closing(open_engine(":memory:")) as scratch:
        scratch.run(Query(cypher, params, writes=True))
