"""The second half of a `query_graph` statement, which turns matches into a page."""

from collections.abc import Iterable
from functools import lru_cache
from typing import Any, NamedTuple

from ..errors import invalid
from ..statements import Statements
from ..tables import NodeTable, PropertyTable
from ..values import PropertyName
from .query_match import line
from .query_pattern import NODES, VARIABLES
from .query_selection import COLUMNS, Term

VALUES = (*COLUMNS, "measured")
SORTED = (*COLUMNS, "measure")
NAMES = (*VARIABLES, *SORTED, *(f"{name}_id" for name in NODES))


class Wanted(NamedTuple):
    """All that this half depends on."""

    tables: tuple[tuple[str, PropertyTable], ...]
    unrepeated: str | None
    """A variable that no two matches share."""
    terms: tuple[Term, ...]
    order: tuple[tuple[Term, bool], ...]
    has_having: bool
    embedded: bool
    is_filtered: bool
    """The last step has conditions."""


@lru_cache(maxsize=512)
def rows_for(shared: Statements, wanted: Wanted) -> "Rows":
    return Rows(shared, wanted)


class Rows:
    def __init__(self, shared: Statements, wanted: Wanted) -> None:
        self.params: dict[str, Any] = {}
        self._shared = shared
        self._wanted = wanted
        self._tables = dict(wanted.tables)
        self._parts: list[str] = []
        self._names = _names([*wanted.terms, *dict(wanted.order)])
        self._groups = {t: name for t, name in self._names.items() if not t.function}
        self._measure = next((term for term in wanted.terms if term.function), None)
        self._in_two_stages = self._needs_two_stages()
        self._by_id = self._nodes_to_carry_by_id()
        self._join()
        self.cypher = "\n".join(self._parts)
        # What the columns add to the size of a match, as measured on KGLite.
        self.weight = sum(0.8 if t.property is None else 0.25 for t in self._groups)

    def _needs_two_stages(self) -> bool:
        """Whether each measured node or relationship is first taken once in a group."""
        measure, wanted = self._measure, self._wanted
        if measure is None or measure.variable == wanted.unrepeated:
            return False
        # In one stage, KGLite drops a node's other matches before it filters the first.
        miscounts = wanted.embedded and wanted.is_filtered
        return miscounts or measure.function in ("sum", "avg")

    def _nodes_to_carry_by_id(self) -> list[str]:
        """KGLite copies a node into each row, which is too much but for one a group."""
        nodes = [name for name in self._groups.values() if name in NODES]
        grouping = {term.variable for term in self._groups}
        is_one_each = self._measure and len(grouping) == 1 and not self._in_two_stages
        return nodes if self._wanted.embedded and not is_one_each else []

    def _join(self) -> None:
        shared, keys = self._shared, [self._key(term) for term in self._groups]
        if self._measure:
            self._list("rows", self._measured(self._measure, keys))
        else:
            repeats = self._wanted.unrepeated not in self._groups.values()
            self._list("distinct rows" if repeats else "rows", keys)
        self._parts.append(shared["end of rows"])
        if self._wanted.has_having:
            self._parts.append(shared["having"])
        if self._groups:
            self._list("ordered by", self._sort_keys())
        self._parts.append(shared["page"])
        self._parts += (shared[f"{name} by its id"] for name in self._by_id)
        self._list("answer", map(self._shown, self._wanted.terms))

    def _list(self, opening: str, items: Iterable[str]) -> None:
        self._parts.append(f"{self._shared[opening]} {', '.join(items)}")

    def _name(self, name: str) -> str:
        carried = f"{name}_id" if name in self._by_id else name
        return line(self._shared["name"], NAMES, carried)

    def _value(self, variable: str, property: str, name: str) -> str:
        self.params[name] = PropertyName(property)
        return line(self._shared[f"value of {variable}"], VALUES, name)

    def _key(self, term: Term) -> str:
        name = self._names[term]
        if term.property:
            return self._value(term.variable, term.property, name)
        if name in self._by_id:
            return line(self._tables[name].statements["pattern identity"], NODES, name)
        return self._name(name)

    def _measured(self, measure: Term, keys: list[str]) -> list[str]:
        variable, property, function = measure
        piece = f"{function} of values" if property else "count"
        if self._in_two_stages:
            item = [line(self._shared["item"], VARIABLES, variable)]
            if property:
                item.append(self._value(variable, property, "measured"))
            self._list("once each", keys + item)
            names = map(self._name, self._groups.values())
            return [*names, self._shared[f"{piece}, once each"]]
        if property:
            self.params["measured"] = PropertyName(property)
        elif variable != self._wanted.unrepeated:
            piece = "count distinct"
        return [*keys, line(self._shared[piece], VARIABLES, variable)]

    def _sort_keys(self) -> Iterable[str]:
        """What tells rows apart breaks the ties, so that the order is total."""
        descending = dict(self._wanted.order)
        for term in descending | self._groups:
            name = self._names[term]
            if descending.get(term):
                yield line(self._shared["descending"], SORTED, name)
            elif name in VARIABLES and name not in self._by_id:
                table = self._tables[name]
                key = table.key if isinstance(table, NodeTable) else ()
                self.params[f"{name}_identity"] = list(map(PropertyName, key))
                yield line(self._shared["identity"], VARIABLES, name)
            else:
                yield self._name(name)

    def _shown(self, term: Term) -> str:
        name = self._names[term]
        if name not in VARIABLES:
            return self._name(name)
        table = self._tables[name]
        self.params[f"{name}_shown"] = list(map(PropertyName, table.types))
        is_keyless = isinstance(table, NodeTable) and not table.key
        piece = self._shared["id and properties" if is_keyless else "properties"]
        return line(piece, VARIABLES, name)


def _names(terms: list[Term]) -> dict[Term, str]:
    """What each term is called in the statement."""
    values = dict.fromkeys(t for t in terms if t.property and not t.function)
    if len(values) > len(COLUMNS):
        problem = f"at most {len(COLUMNS)} properties. n0 gives all of a node's."
        raise invalid("select", problem)
    columns = dict(zip(values, COLUMNS, strict=False))
    return {t: "measure" if t.function else columns.get(t, t.variable) for t in terms}
