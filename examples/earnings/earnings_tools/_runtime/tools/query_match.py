"""The first half of a `query_graph` statement, which finds the matches.

A statement for each combination of labels would be too many, so it is joined from frozen
pieces in the files of the labels, the relationship types and the tool. Most are tables
with a line for each variable. All else, property names too, travels as parameters.
"""

from collections.abc import Collection, Sequence
from typing import Any

from ..statements import Statements
from .filters import Condition
from .query_pattern import NODES, RELATIONSHIPS, VARIABLES, Pattern, Step

# The usual tests have pieces of their own, which engines run far faster than a list.
SIGNS = {"eq": "=", "lt": "<", "lte": "<=", "gt": ">", "gte": ">="}


def line(table: str, names: Sequence[str], name: str) -> str:
    """The line for `name`, in a table that has one for each of `names`."""
    return table.split("\n")[names.index(name)]


class Matches:
    def __init__(
        self, shared: Statements, pattern: Pattern, dated: Collection[str]
    ) -> None:
        self.params: dict[str, Any] = {}
        self._shared = shared
        self._pattern = pattern
        self._dated = dated
        self._parts: list[str] = []
        self._reached: list[str] = []
        self._taken: list[Step] = []
        self._join()
        self.cypher = "\n".join(self._parts)
        last, where = self._parts[-1], shared["where"]
        self.ends_filtered = bool(pattern.steps) and last.startswith(where)

    def _join(self) -> None:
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
                self._parts.append(line(opening, NODES, step.near))
            arrow = line(arrows, RELATIONSHIPS, step.variable)
            self._parts[-1] += arrow + self._node(step.far)
            self._where(self._node_tests(step.far) + self._step_tests(step))

    def _node(self, name: str) -> str:
        table, access, *_ = self._pattern.nodes[name]
        piece = "pattern node by key" if access.kind == "key" else "pattern node"
        return line(table.statements[piece], NODES, name)

    def _node_tests(self, name: str) -> list[str]:
        nodes = self._pattern.nodes
        table, (kind, indexed, params), *_ = nodes[name]
        self.params |= {f"{name}_{k}": v for k, v in params.items() if k != "filters"}
        tests = []
        if indexed:
            piece = table.statements[f"pattern by {kind} of {indexed}"]
            tests.append(line(piece, NODES, name))
        tests += self._filter_tests(name, params["filters"])
        for other in self._reached:
            first, last = sorted((name, other))
            if nodes[last].same_as == first:
                later = NODES[NODES.index(first) + 1 :]
                tests.append(line(self._shared[f"same node as {first}"], later, last))
        self._reached.append(name)
        return tests

    def _step_tests(self, step: Step) -> list[str]:
        name, tests = step.variable, []
        for taken in self._taken:
            if taken.table is step.table:
                others = [r for r in RELATIONSHIPS if r != taken.variable]
                piece = self._shared[f"another relationship than {taken.variable}"]
                tests.append(line(piece, others, name))
        if step.pairs:
            self.params[f"{name}_pairs"] = [list(pair) for pair in step.pairs]
            piece = self._shared["between declared labels"]
            tests.append(line(piece, RELATIONSHIPS, name))
        tests += self._filter_tests(name, step.filters)
        if step.table.name in self._dated:
            tests.append(self._shared[f"validity of {name}"])
        self._taken.append(step)
        return tests

    def _filter_tests(self, name: str, filters: list[Condition]) -> list[str]:
        tests, rest = [], []
        for each in filters:
            op = each["op"]
            if op in SIGNS and f"{name}_{op}" not in self.params:
                self.params[f"{name}_{op}"] = each["value"]
                self.params[f"{name}_{op}_property"] = each["property"]
                tests.append(line(self._shared[f"first {op} filter"], VARIABLES, name))
            else:
                rest.append(each)
        if rest:
            self.params[f"{name}_filters"] = rest
            tests.append(self._shared[f"filters of {name}"])
        return tests

    def _where(self, tests: list[str]) -> None:
        if tests:
            self._parts.append(f"{self._shared['where']} " + "\n  AND ".join(tests))
