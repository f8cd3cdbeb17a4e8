"""A tool whose statement the manifest's author wrote."""

import re
from dataclasses import dataclass
from functools import reduce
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
    headers: tuple[str, ...] = ()
    """The names of the columns, when it cannot."""
    bare: str | None = None
    """For a bare driver, if `cypher` would show too much there; "" if nothing will do."""
    writes: bool = False
    counts_changes: bool = False
    """It writes with clauses alone. The engine does not count what a procedure does."""
    own_transactions: bool = False
    paged: bool = False
    bound: type[BaseModel] | None = None

    def __call__(self, call: Call, arguments: Any) -> Plan[Answer]:
        bound = self._bound_parameters(call)
        params = _parameters(arguments) | bound
        bound_lengths = yield from self.prepare(call, params)
        size, offset = call.limits.max_rows, None
        if self.paged:
            offset = params["offset"] = params["offset"] or 0
            params["page_size"] = call.fetch_size(size)
        query = Query(
            (call.bare and self.bare) or self.cypher,
            params,
            writes=self.writes,
            columns=self.columns,
            max_rows=size + 1,
            autocommit=self.own_transactions,
            standalone=not (call.bare and self.bare == ""),
            by_hand=True,
            headers=self.headers,
        )
        try:
            table = yield query
        except ToolError as error:
            if not bound or error.code not in ("conflict", "database"):
                raise
            raise ToolError(error.code, _masked(error.message, bound)) from error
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


def _masked(said: str, value: Any) -> str:
    """The database quotes the values that it fails on, and the model must not see these."""
    if isinstance(value, dict | list):
        return reduce(
            _masked, value.values() if isinstance(value, dict) else value, said
        )
    text = "" if value is None else str(value)
    return re.sub(rf"(?<!\w){re.escape(text)}(?!\w)", "…", said) if text else said


def _parameters(model: BaseModel) -> dict[str, Any]:
    values: dict[str, Any] = plain(model)
    return dict.fromkeys(names_of(type(model))) | values
