"""`query_graph`: the distinct rows of a pattern, with at most one measure."""

from dataclasses import dataclass
from typing import Any

from ..catalog import Call
from ..plan import Plan, Query, Table
from ..results import Answer
from ..statements import Statements
from ..tables import NodeTable, PropertyTable
from .query_pattern import read_pattern
from .query_selection import Term, read_selection
from .query_statement import Joiner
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
        joiner = Joiner(self.statements, pattern, self.dated)
        joiner.match()
        joiner.answer(
            selection, "as values, with their names" if call.bare else "as values"
        )
        params = joiner.params | {"offset": offset, "limit": call.fetch_size(size)}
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
        found = yield Query(joiner.cypher(), params, columns=("values",))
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
