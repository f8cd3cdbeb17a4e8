"""`cypher_query`: a model's own query, which on KGLite may be in KGLite's dialect."""

from dataclasses import dataclass, replace
from typing import Any

from ...cypher import kglite
from ..catalog import Call
from ..plan import Plan
from ..results import Answer
from .csv_format import CsvFormat
from .raw_cypher import RawCypher, run_checked, typed_parameters


@dataclass(frozen=True)
class CypherQuery:
    checks: RawCypher
    csv: CsvFormat
    allow_algorithms: bool = True

    def __call__(self, call: Call, arguments: Any) -> Plan[Answer]:
        cypher, runnable = kglite.reading(arguments.query)
        if not call.embedded:
            cypher = runnable or cypher
            analysis = self.checks.check(cypher, "query")
        elif runnable:
            # The stand-in says what the query calls and takes, but not what it gives.
            checked = self._on_kglite().check(cypher, "query", lambda *problem: True)
            analysis = replace(checked, end=len(runnable), columns=None)
            cypher = runnable
        else:
            analysis = self._on_kglite().check(cypher, "query", kglite.is_dialect)
        params = typed_parameters(analysis, arguments.params or {}, "params")
        if not analysis.csv:
            return run_checked(call, cypher, analysis, params)
        plan = run_checked(call, cypher[: analysis.end], analysis, params)
        return self.csv.answer(call, plan, keep_undeclared=True)

    def _on_kglite(self) -> RawCypher:
        algorithms = kglite.ALGORITHMS if self.allow_algorithms else ()
        allowed = (*self.checks.allow_procedures, *algorithms, *kglite.FUNCTIONS)
        return replace(self.checks, allow_procedures=allowed)
