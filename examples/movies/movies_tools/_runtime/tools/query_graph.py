"""`query_graph`: the distinct rows of a pattern, with at most one measure."""

from dataclasses import dataclass
from typing import Any

from ..catalog import Call
from ..plan import Plan, Query, Table
from ..results import Answer
from ..statements import Statements
from ..tables import NodeTable, PropertyTable
from .query_match import Matches
from .query_pattern import read_pattern
from .query_rows import Wanted, rows_for
from .query_selection import Term, read_selection
from .validity import read_as_of


@dataclass(frozen=True)
class QueryGraph:
    statements: Statements
    dated: tuple[str, ...] = ()
    """The relationship types that hold for a time."""

    def __call__(self, call: Call, arguments: Any) -> Plan[Answer]:
        pattern = read_pattern(call.catalog, arguments)
        tables = pattern.tables()
        selection = read_selection(tables, arguments)
        size, offset = call.page_size(arguments.limit), arguments.offset or 0
        fields = {
            text: _fields(term, tables[term.variable])
            for text, term in selection.terms.items()
        }
        matches = Matches(self.statements, pattern, self.dated)
        page = rows_for(
            self.statements,
            Wanted(
                tuple(tables.items()),
                pattern.unrepeated(),
                tuple(selection.terms.values()),
                tuple(selection.order.items()),
                bool(selection.having),
                call.embedded,
                matches.ends_filtered,
            ),
        )
        params = matches.params | page.params
        params |= {"offset": offset, "limit": call.fetch_size(size)}
        if selection.having:
            params["having"] = selection.having
        note = ""
        if self.dated:
            when = read_as_of(arguments.as_of)
            if any(step.table.name in self.dated for step in pattern.steps):
                params, note = params | when.params, when.note()
        if call.bare:
            params["columns"] = [
                text if names is None else [f"{text}.{name}" for name in names]
                for text, names in fields.items()
            ]
        closing = "as values, with their names" if call.bare else "as values"
        found = yield Query(
            f"{matches.cypher}\n{page.cypher}\n{self.statements[closing]}",
            params,
            columns=("values",),
            row_weight=1 + 0.3 * len(pattern.steps) + page.weight,
        )
        rows = [list(map(_cell, fields.values(), values)) for (values,) in found.rows]
        is_asked = arguments.limit is not None
        return Answer.page(
            Table(tuple(fields), rows),
            size,
            offset=offset,
            asked_for_page=is_asked,
            note=note,
        )


def _fields(term: Term, table: PropertyTable) -> tuple[str, ...] | None:
    """The keys of a whole node or relationship. None for a single value."""
    if term.property or term.function:
        return None
    return table.columns if isinstance(table, NodeTable) else tuple(table.types)


def _cell(fields: tuple[str, ...] | None, value: Any) -> Any:
    if fields is None or value is None:
        return value
    return dict(zip(fields, value, strict=True))
