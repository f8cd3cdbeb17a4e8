"""The statement of a `query_graph` call, joined from frozen pieces.

A statement for each combination of labels would be too many. The pieces stand in the
files of the labels, the relationship types and the tool. Most are tables with a line
for each variable or column. All else, property names too, travels as parameters.
"""

from collections.abc import Collection, Iterable, Sequence
from typing import Any

from ..errors import invalid
from ..statements import Statements
from ..tables import NodeTable
from ..values import PropertyName
from .query_pattern import NODES, RELATIONSHIPS, Pattern, Step
from .query_selection import COLUMNS, Selection, Term

_VARIABLES = NODES + RELATIONSHIPS
_VALUES = (*COLUMNS, "measure")


def _line(table: str, names: Sequence[str], name: str) -> str:
    return table.split("\n")[names.index(name)]


class Joiner:
    def __init__(
        self, shared: Statements, pattern: Pattern, dated: Collection[str]
    ) -> None:
        self.params: dict[str, Any] = {}
        self._shared = shared
        self._pattern = pattern
        self._dated = dated
        self._tables = pattern.tables()
        self._parts: list[str] = []
        self._reached: list[str] = []
        self._taken: list[Step] = []

    def cypher(self) -> str:
        return "\n".join(self._parts)

    def match(self) -> None:
        start = self._pattern.start()
        self._parts.append(f"{self._shared['start at']} {self._node(start)}")
        tests = self._node_tests(start)
        self._where(tests)
        for step in self._pattern.walk(start):
            is_optional = self._pattern.nodes[step.far].optional
            opening = self._shared["optional step from" if is_optional else "step from"]
            arrows = step.table.statements[f"pattern {step.direction}"]
            # A bare start and its step make one pattern, which KGLite counts faster.
            if tests or self._taken or is_optional:
                self._parts.append(_line(opening, NODES, step.near))
            arrow = _line(arrows, RELATIONSHIPS, step.variable)
            self._parts[-1] += arrow + self._node(step.far)
            self._where(self._node_tests(step.far) + self._step_tests(step))

    def answer(self, selection: Selection, closing: str) -> None:
        names = self._names(selection)
        self._group(names, selection.measure)
        self._parts.append(self._shared["end of rows"])
        if selection.having:
            self.params["having"] = selection.having
            self._parts.append(self._shared["having"])
        if list(names) != [selection.measure]:
            self._sort(names, selection)
        self._list("page", (self._shown(t, names[t]) for t in selection.terms.values()))
        self._parts.append(self._shared[closing])

    def _node(self, name: str) -> str:
        table, access, *_ = self._pattern.nodes[name]
        piece = "pattern node by key" if access.kind == "key" else "pattern node"
        return _line(table.statements[piece], NODES, name)

    def _node_tests(self, name: str) -> list[str]:
        nodes = self._pattern.nodes
        table, (kind, indexed, params), *_ = nodes[name]
        self.params |= {f"{name}_{key}": value for key, value in params.items()}
        tests = []
        if indexed:
            piece = table.statements[f"pattern by {kind} of {indexed}"]
            tests.append(_line(piece, NODES, name))
        if params["filters"]:
            tests.append(self._shared[f"filters of {name}"])
        else:
            del self.params[f"{name}_filters"]
        for other in self._reached:
            first, last = sorted((name, other))
            if nodes[last].same_as == first:
                later = NODES[NODES.index(first) + 1 :]
                tests.append(_line(self._shared[f"same node as {first}"], later, last))
        self._reached.append(name)
        return tests

    def _step_tests(self, step: Step) -> list[str]:
        name, tests = step.variable, []
        for taken in self._taken:
            if taken.table is step.table:
                others = [r for r in RELATIONSHIPS if r != taken.variable]
                piece = self._shared[f"another relationship than {taken.variable}"]
                tests.append(_line(piece, others, name))
        if step.pairs:
            self.params[f"{name}_pairs"] = [list(pair) for pair in step.pairs]
            piece = self._shared["between declared labels"]
            tests.append(_line(piece, RELATIONSHIPS, name))
        if step.filters:
            self.params[f"{name}_filters"] = step.filters
            tests.append(self._shared[f"filters of {name}"])
        if step.table.name in self._dated:
            tests.append(self._shared[f"validity of {name}"])
        self._taken.append(step)
        return tests

    def _where(self, tests: list[str]) -> None:
        if tests:
            self._parts.append(f"{self._shared['where']} " + "\n  AND ".join(tests))

    def _list(self, opening: str, items: Iterable[str]) -> None:
        self._parts.append(f"{self._shared[opening]} {', '.join(items)}")

    def _names(self, selection: Selection) -> dict[Term, str]:
        """What each term is called in the statement."""
        terms = dict.fromkeys([*selection.terms.values(), *selection.order])
        values = [term for term in terms if term.property and not term.function]
        if len(values) > len(COLUMNS):
            problem = f"at most {len(COLUMNS)} properties. n0 gives all of a node's."
            raise invalid("select", problem)
        columns = dict(zip(values, COLUMNS, strict=False))
        return {
            term: "measure" if term.function else columns.get(term, term.variable)
            for term in terms
        }

    def _name(self, name: str) -> str:
        return _line(self._shared["name"], _VARIABLES + _VALUES, name)

    def _key(self, term: Term, name: str) -> str:
        if term.property is None:
            return self._name(name)
        self.params[name] = PropertyName(term.property)
        return _line(self._shared[f"value of {term.variable}"], COLUMNS, name)

    def _group(self, names: dict[Term, str], measure: Term | None) -> None:
        groups = {term: name for term, name in names.items() if not term.function}
        keys = [self._key(term, name) for term, name in groups.items()]
        is_once = self._pattern.matches_once
        if measure is None:
            repeats = not any(not t.property and is_once(t.variable) for t in groups)
            self._list("distinct rows" if repeats else "rows", keys)
            return
        variable, name, function = measure
        if name is None:
            piece = "count" if is_once(variable) else "count distinct"
        else:
            piece = f"{function} of values"
            self.params["measured"] = PropertyName(name)
        if function in ("sum", "avg") and not is_once(variable):
            # Other steps repeat a match, and must not multiply what it adds.
            self._list("once each", dict.fromkeys([*keys, self._name(variable)]))
            keys = [self._name(name) for name in groups.values()]
        last = _line(self._shared[piece], _VARIABLES, variable)
        self._list("rows", [*keys, last])

    def _sort(self, names: dict[Term, str], selection: Selection) -> None:
        """What tells rows apart breaks the ties, so that the order is total."""
        keys = []
        for term in dict.fromkeys([*selection.order, *names]):
            name = names[term]
            if selection.order.get(term):
                keys.append(_line(self._shared["descending"], _VALUES, name))
            elif name in _VARIABLES:
                table = self._tables[name]
                identity = table.key if isinstance(table, NodeTable) else ()
                self.params[f"{name}_identity"] = list(map(PropertyName, identity))
                keys.append(_line(self._shared["identity"], _VARIABLES, name))
            elif term in selection.order or not term.function:
                keys.append(self._name(name))
        self._list("ordered by", keys)

    def _shown(self, term: Term, name: str) -> str:
        if name not in _VARIABLES:
            return self._name(name)
        table = self._tables[term.variable]
        self.params[f"{name}_shown"] = list(map(PropertyName, table.types))
        is_keyless = isinstance(table, NodeTable) and not table.key
        piece = self._shared["id and properties" if is_keyless else "properties"]
        return _line(piece, _VARIABLES, name)
