"""A tool whose statement the manifest's author wrote."""

from dataclasses import dataclass
from typing import Any

from pydantic import BaseModel

from ..catalog import Call
from ..errors import ToolError
from ..plan import Plan, Query
from ..results import Answer, write_note
from ..validation import names_of, plain, validate_model
from ..visible import unwrapped, without_vectors


@dataclass(frozen=True)
class Handwritten:
    cypher: str
    columns: tuple[str, ...] = ()
    """Set when the statement can be a subquery."""
    writes: bool = False
    counts_changes: bool = False
    """It writes with clauses alone. The engine does not count what a procedure does."""
    own_transactions: bool = False
    paged: bool = False
    bound: type[BaseModel] | None = None

    def __call__(self, call: Call, arguments: Any) -> Plan[Answer]:
        params = _parameters(arguments) | self._bound_parameters(call)
        bound_lengths = yield from self.prepare(call, params)
        size, offset = call.limits.max_rows, None
        if self.paged:
            offset = params["offset"] = params["offset"] or 0
            params["page_size"] = call.fetch_size(size)
        table = yield Query(
            self.cypher,
            params,
            writes=self.writes,
            columns=self.columns,
            max_rows=size + 1,
            autocommit=self.own_transactions,
        )
        is_asked = self.paged and arguments.offset is not None
        visible = without_vectors(unwrapped(table, call.catalog), call, bound_lengths)
        note = write_note(table) if self.counts_changes else ""
        return Answer.page(
            visible, size, offset=offset, asked_for_page=is_asked, note=note
        )

    def prepare(self, call: Call, params: dict[str, Any]) -> Plan[tuple[int, ...]]:
        """Change `params` into what is bound; give the lengths of any vectors there."""
        yield from ()
        return ()

    def _bound_parameters(self, call: Call) -> dict[str, Any]:
        if self.bound is None:
            return {}
        names = names_of(self.bound)
        # Even an optional one must be given, or a forgotten bind() would widen the query.
        if missing := [name for name in names if name not in call.bound]:
            message = f"The program has not bound {', '.join(missing)}, so this tool cannot run."
            raise ToolError("refused", message)
        try:
            return _parameters(
                validate_model(self.bound, {n: call.bound[n] for n in names})
            )
        except ToolError as error:
            # The model must not see the value.
            message = f"The program has bound a wrong value for {' or '.join(names)}."
            raise ToolError("refused", message) from error


def _parameters(model: BaseModel) -> dict[str, Any]:
    values: dict[str, Any] = plain(model)
    return dict.fromkeys(names_of(type(model))) | values
