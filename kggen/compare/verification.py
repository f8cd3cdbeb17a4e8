"""Everything that `kggen verify` checks, as diagnostics on the manifest's lines."""

from dataclasses import dataclass

from kggen.compare.data_drift import DataDrift
from kggen.compare.explain import explain, whole_statements
from kggen.compare.findings import counted
from kggen.compare.index_drift import index_drift
from kggen.compiler import Compilation
from kggen.diagnostics import Diagnostic
from kggen.manifest.document import Document
from kggen.printable import printable
from kggen.runtime.errors import listed
from kggen.survey.census import Progress, take_census
from kggen.survey.database import Database


@dataclass(frozen=True)
class Verification:
    diagnostics: list[Diagnostic]
    scope: str
    """What was looked at."""


def verify(
    compilation: Compilation,
    document: Document,
    database: Database,
    *,
    sample: int | None,
    allow_undeclared: bool,
    progress: Progress,
) -> Verification:
    findings = list(index_drift(compilation, database))
    statements = whole_statements(compilation, database.engine.embedded)
    scope = counted(len(statements), "explained", "statements")
    # Without `nodes` the manifest makes no claim about the data.
    if compilation.graph.labels:
        census = take_census(database, sample, progress)
        manifest, graph = compilation.manifest, compilation.graph
        findings += DataDrift(manifest, graph, census, database).findings()
        sampled = listed(name for _, name in census.sampled)
        read = f"a sample of {sampled}, the rest in full" if sampled else "all data"
        scope = f"{read}, constraints, indexes and {scope}"
    findings += explain(statements, database, progress)
    tolerated = ("unused", "undeclared") if allow_undeclared else ("unused",)
    diagnostics = [
        Diagnostic(
            document.position(finding.at, on_key=True),
            "warning" if finding.weight in tolerated else "error",
            finding.code,
            printable(finding.message),
            finding.suggestion,
            finding.tool,
        )
        for finding in findings
    ]
    return Verification(sorted(diagnostics, key=lambda d: d.position), scope)
