"""`execute_cypher`: a model's own query, checked before it reaches the database."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

from ...cypher.analysis import Analysis
from ...cypher.guard import screen
from ...cypher.problems import Problem, render
from ...cypher.schema import Schema
from ...cypher.types import Type, element_of, field_of
from ..catalog import Call
from ..errors import ErrorCode, ToolError, invalid, listed, shorten
from ..plan import Plan, Query
from ..results import Answer, write_note
from ..scalars import FIELD_TYPES, Data
from ..validation import read_value, validate
from ..visible import unwrapped, without_vectors


@dataclass(frozen=True)
class RawCypher:
    schema: Schema | None
    allow_procedures: tuple[str, ...]
    allow_writes: bool = False

    def __call__(self, call: Call, arguments: Any) -> Plan[Answer]:
        analysis = self.check(arguments.cypher, "cypher")
        if analysis.writes and arguments.query_type == "match":
            problem = 'the statement writes, so this cannot be "match".'
            raise ToolError("refused", f"query_type: {problem}")
        if analysis.csv:
            raise invalid("cypher", "leave out FORMAT CSV.")
        params = typed_parameters(analysis, arguments.parameters or {}, "parameters")
        return run_checked(call, arguments.cypher, analysis, params)

    def check(
        self,
        cypher: str,
        argument: str,
        is_excused: Callable[[str, str], bool] = lambda code, message: False,
    ) -> Analysis:
        """`is_excused` can waive a mistake, by its code and message, but no refusal."""
        refusals, analysis = screen(
            cypher,
            self.schema,
            allow_writes=self.allow_writes,
            allow_procedures=self.allow_procedures,
        )
        if refusals:
            is_unreadable = refusals[0].code in ("syntax", "too-large")
            code: ErrorCode = "invalid-arguments" if is_unreadable else "refused"
            raise ToolError(code, f"{argument}: {_told(refusals, cypher)}")
        if errors := [p for p in analysis.errors if not is_excused(p.code, p.message)]:
            raise invalid(argument, _told(errors, cypher))
        return analysis


def run_checked(
    call: Call, cypher: str, analysis: Analysis, params: dict[str, Any]
) -> Plan[Answer]:
    size = call.limits.max_rows
    names = [column.name for column in analysis.columns or ()]
    text = cypher if call.bare else cypher[: analysis.end]
    table = yield Query(
        text,
        params,
        analysis.writes,
        names if analysis.nestable else (),
        max_rows=size + 1,
        by_hand=True,
        headers=names,
    )
    visible = unwrapped(table, call.catalog, keep_undeclared=True)
    note = (
        write_note(table) if analysis.writes and not analysis.calls_procedures else ""
    )
    return Answer.page(without_vectors(visible, call), size, note=note)


def typed_parameters(
    analysis: Analysis, given: Mapping[str, Any], argument: str
) -> dict[str, Any]:
    """Each value as the type that the statement uses it as, so that text can be a date."""
    for name, value in given.items():
        if value is not None:
            validate(Data, value, f"{argument}.{shorten(name, 60)}")
    if missing := [name for name in analysis.parameters if name not in given]:
        raise invalid(
            argument, f"no value for {listed(f'${name}' for name in missing)}."
        )
    return {
        name: _typed(value, analysis.parameters.get(name), f"{argument}.{name}")
        for name, value in given.items()
    }


def _typed(value: Any, wanted: Type | None, at: str) -> Any:
    if wanted is None or value is None or wanted.kind == "any":
        return value
    if isinstance(value, list) and wanted.kind == "list":
        return [_typed(item, element_of(wanted), at) for item in value]
    if isinstance(value, dict) and wanted.kind == "map":
        return {
            k: _typed(v, field_of(wanted, k), f"{at}.{k}") for k, v in value.items()
        }
    # A whole number and a fraction compare as they are.
    is_number = (
        type(value) is float and wanted.kind == "integer" and not value.is_integer()
    )
    if wanted.kind not in FIELD_TYPES or is_number:
        return value
    return read_value(value, wanted.kind, at)


def _told(problems: list[Problem], cypher: str) -> str:
    told = (f"[{problem.code}] {render(problem, cypher)}" for problem in problems[:3])
    return shorten(" ".join(told), 600)
