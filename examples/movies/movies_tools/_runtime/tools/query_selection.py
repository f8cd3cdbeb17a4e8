"""What a `query_graph` call selects, measures and orders by."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from types import SimpleNamespace
from typing import Any, NamedTuple

from pydantic import BaseModel

from ..errors import choose, invalid, listed, same_name, shorten
from ..tables import PropertyTable
from .filters import conditions, is_ordered

MEASURES = ("count", "sum", "avg", "min", "max")
COLUMNS = tuple(f"c{number}" for number in range(1, 13))

_LONGEST_TERM = 1000
_CALL = re.compile(r"(\w+)\s*\((.*)\)", re.DOTALL)
_DISTINCT = re.compile(r"distinct\s+", re.IGNORECASE)
_DIRECTION = re.compile(r"\s(asc|desc)(ending)?\Z", re.IGNORECASE)
_NEXT_TERM = re.compile(r",(?= *(?:[nr]\d\b|[a-z]{3,7} *\())", re.IGNORECASE)

Tables = Mapping[str, PropertyTable]


class Term(NamedTuple):
    """`n1`, `n1.name`, or a measure of either."""

    variable: str
    property: str | None = None
    function: str | None = None


class Selection(NamedTuple):
    terms: dict[str, Term]
    """By the caller's own texts, which key the rows."""
    measure: Term | None
    having: list[dict[str, Any]]
    order: dict[Term, bool]
    """Whether each is descending."""


class _Numbers(BaseModel):
    integer: int
    float: float


def read_selection(tables: Tables, arguments: Any) -> Selection:
    terms = {
        text: _term(tables, text, f"select[{index}]")
        for index, text in enumerate(arguments.select)
    }
    measures = {term: text for text, term in terms.items() if term.function}
    if len(measures) > 1:
        problem = f"one measure at most, and got {listed(measures.values())}."
        raise invalid("select", f"{problem} Make a call for each.")
    measure = next(iter(measures), None)
    having = _having(tables, measure, arguments.having) if arguments.having else []
    return Selection(terms, measure, having, _order(tables, terms, arguments.order_by))


def _term(tables: Tables, text: str, at: str) -> Term:
    if len(text) > _LONGEST_TERM:
        raise invalid(at, f"longer than {_LONGEST_TERM} characters.")
    call = _CALL.fullmatch(text.strip())
    if not call:
        return _reference(tables, text.strip(), at)
    function, inner = choose(call[1], MEASURES, at, "a measure"), call[2].strip()
    if function == "count" and (distinct := _DISTINCT.match(inner)):
        inner = inner[distinct.end() :]
    variable, name, _ = _reference(tables, inner, at)
    if function == "count":
        return Term(variable, name, function)
    if name is None:
        raise invalid(at, f"{function} takes a property: {function}({variable}.NAME).")
    type_name = tables[variable].types[name]
    if function in ("sum", "avg") and type_name not in ("integer", "float"):
        raise invalid(at, f"{function} takes numbers, and {name} has type {type_name}.")
    _require_order(type_name, at)
    return Term(variable, name, function)


def _reference(tables: Tables, text: str, at: str) -> Term:
    first, dot, name = text.partition(".")
    variable = same_name(first, tables)
    if variable is None:
        names = listed(f"{variable} ({t.name})" for variable, t in tables.items())
        problem = f'"{shorten(text, 60)}" does not start with one of {names}.'
        raise invalid(at, f"{problem} Write n0, n0.PROPERTY or count(n0).")
    if not dot:
        return Term(variable)
    if name not in tables[variable].types and name[:1] == name[-1:] == "`":
        name = name[1:-1]
    return Term(variable, tables[variable].property(name, at))


def _require_order(type_name: str, at: str) -> None:
    if not is_ordered(type_name):
        raise invalid(at, f"the type {type_name} has no order.")


def _having(
    tables: Tables, measure: Term | None, tests: Sequence[Any]
) -> list[dict[str, Any]]:
    if measure is None:
        raise invalid("having", "needs a measure in select, such as count(n0).")
    table, name = tables[measure.variable], measure.property or ""
    if measure.function not in ("min", "max"):
        # Unlike the least and the greatest, these need not be values of the property.
        is_whole = measure.function == "count" or (
            measure.function == "sum" and table.types[name] == "integer"
        )
        name = "integer" if is_whole else "float"
        table = replace(table, model=_Numbers, types={name: name})
    filters = [SimpleNamespace(property=name, op=t.op, value=t.value) for t in tests]
    # The statement holds the measure as the first item of a list.
    return [{**each, "property": 0} for each in conditions(table, filters, "having")]


def _order(
    tables: Tables, terms: Mapping[str, Term], text: str | None
) -> dict[Term, bool]:
    if not text or text == "null":
        return {}
    if len(text) > _LONGEST_TERM:
        raise invalid("order_by", f"longer than {_LONGEST_TERM} characters.")
    order: dict[Term, bool] = {}
    is_one = (
        text in terms or _DIRECTION.sub("", text) in terms
    )  # a name may hold commas
    for part in map(str.strip, [text] if is_one else _NEXT_TERM.split(text)):
        direction = None if part in terms else _DIRECTION.search(part)
        name = part[: direction.start()].strip() if direction else part
        term = _term(tables, name, "order_by")
        if not term.function:
            if term.property is None:
                raise invalid("order_by", f"name a property: {term.variable}.NAME.")
            _require_order(tables[term.variable].types[term.property], "order_by")
        selected = terms.values()
        if term not in selected and (
            term.function or Term(term.variable) not in selected
        ):
            problem = (
                f"rows are distinct, so {shorten(name, 60)} must be in select too."
            )
            raise invalid("order_by", problem)
        order.setdefault(term, bool(direction and direction[1].lower() == "desc"))
    return order
