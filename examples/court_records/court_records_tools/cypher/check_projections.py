"""Checks of WITH, RETURN and their kin: names, grouping, order and paging."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property

from . import tree
from .check_patterns import PatternChecker
from .functions import FUNCTIONS
from .grouping import Shapes
from .schema import Property
from .scope import Symbol
from .types import INTEGER, WHOLE, Role, Type

MAX_STARRED = 20_000


@dataclass(frozen=True)
class Column:
    """`start` and `end` span its expression; `aliased` holds if it can be passed on."""

    name: str
    type: Type
    start: int
    end: int
    aliased: bool


def _is_aggregate(node: tree.Node) -> bool:
    signature = isinstance(node, tree.Call) and FUNCTIONS.get(
        node.function.name.lower()
    )
    return bool(signature and signature.aggregates)


def _aggregates_in(expression: tree.Expression) -> bool:
    """Whether it aggregates this clause's rows, as a subquery's aggregates do not."""
    pending: list[tree.Node] = [expression]
    while pending and not _is_aggregate(pending[-1]):
        node = pending.pop()
        pending += () if isinstance(node, tree.Subquery) else node.children()
    return bool(pending)


def _is_simple(key: tree.Expression) -> bool:
    """Only `x` and `x.y` count as grouping keys beside an aggregate."""
    return isinstance(
        key.subject if isinstance(key, tree.Access) else key, tree.Variable
    )


class ProjectionChecker(PatternChecker):
    _starred = 0

    @cached_property
    def shapes(self) -> Shapes:
        return Shapes()

    def adjust(self, clause: tree.Projection) -> None:
        """LET, FILTER, ORDER BY, SKIP or LIMIT as a clause, which keep every variable."""
        for item, value in [
            (item, self.infer(item.expression)) for item in clause.items
        ]:
            assert item.alias
            self.declare(item.alias, value)
        for key in clause.order:
            self.infer(key)
        self.filter(clause.where)
        self._paging(clause)

    def project(self, clause: tree.Projection, shadows: bool = False) -> list[Column]:
        """Check WITH or RETURN, and leave only its columns in scope.

        `shadows` is for a RETURN whose columns are checked against the scope outside.
        """
        measures = [item for item in clause.items if _aggregates_in(item.expression)]
        aggregated = set(measures)
        keys = [item.expression for item in clause.items if item not in aggregated]
        keys += clause.group_by or []
        with self.within(
            aggregates=[], grouped=bool(keys) or bool(clause.star and self.scope)
        ):
            columns = [self._column(item) for item in clause.items]
        symbols = self._symbols(clause, columns, shadows)
        grouping = bool(measures) or clause.group_by is not None
        before = self.scope
        self.scope = before.new_child(dict(symbols))
        for key in clause.group_by or ():
            self.infer(key)
        if clause.group_by is not None and "25" not in self.options:
            message = "GROUP BY needs Cypher 25 on a recent Neo4j"
            advice = (
                "Leave it out: rows are grouped by the columns that do not aggregate."
            )
            self.report("not-portable", clause, message, advice, "warning")
        if not clause.star and clause.group_by != []:
            self._check_measures(measures, keys)
        with self.within(aggregates=[] if grouping else None):
            for key in clause.order:
                self.infer(key)
            self.learn_from(clause.where)
            self.condition(clause.where)
        if grouping or clause.distinct:
            self._check_after_grouping(clause, keys, set(symbols))
        learnt = self.scope.maps[0]
        if clause.star:
            if clause.keyword == "RETURN":
                columns = (
                    self._star_columns(clause.star, before.maps[0], symbols) + columns
                )
            before.maps[0].update(learnt)
            self.scope = before
        else:
            self.scope = self.constants.new_child(
                {name: learnt[name] for name in symbols}
            )
        self._paging(clause)
        return columns

    def _column(self, item: tree.Item) -> Column:
        value = self.infer(item.expression)
        named = item.alias or item.expression
        if isinstance(named, tree.MapProjection):
            named = named.subject
        if isinstance(named, tree.Variable):
            return Column(named.name, value, item.start, item.end, True)
        return Column(
            self.text[item.start : item.end], value, item.start, item.end, False
        )

    def _symbols(
        self, clause: tree.Projection, columns: list[Column], shadows: bool
    ) -> dict[str, Symbol]:
        symbols: dict[str, Symbol] = {}
        for item, column in zip(clause.items, columns, strict=True):
            name, at = column.name, item.alias or item
            if name in symbols:
                message = f"two columns are named `{name[:60]}`"
                self.report("duplicate-name", at, message, "Rename one with AS.")
            if not column.aliased and clause.keyword == "WITH":
                self.unaliased(column)
            variable = (
                item.expression if isinstance(item.expression, tree.Variable) else None
            )
            earlier = self.symbols.get(variable) if variable else None
            if variable and earlier and variable.name == name:
                symbols[name] = earlier
                continue
            if item.alias and name in self.constants and not shadows:
                self.already_declared(
                    item.alias, "It is defined outside this subquery; use another name."
                )
            symbols[name] = Symbol(
                column.type, at.start, bool(earlier and earlier.created)
            )
        self.ever_declared.update(symbols)
        return symbols

    def unaliased(self, column: Column) -> None:
        at = tree.Node(column.start, column.end)
        self.report(
            "invalid-clause", at, f"`{self.source(at)}` needs a name", "Add `AS name`."
        )

    def _star_columns(
        self, star: tree.Node, visible: Mapping[str, Symbol], named: dict[str, Symbol]
    ) -> list[Column]:
        self._starred += len(visible)
        if self._starred > MAX_STARRED:
            message = f"`RETURN *` stands for over {MAX_STARRED:,} columns in all"
            self.report("too-large", star, message, "Name the columns.")
            return []
        names = sorted(
            name for name in visible if name not in named and name not in self.constants
        )
        if not names and not named and not self.constants:
            message = "there are no variables for `*` to return"
            self.report("invalid-clause", star, message, "Name a part of the pattern.")
        return [
            Column(name, visible[name].type, star.start, star.end, True)
            for name in names
        ]

    def _reads_row(self, node: tree.Node, within: tree.Node) -> bool:
        """Whether `node` is a variable that differs from row to row."""
        symbol = self.symbols.get(node) if isinstance(node, tree.Variable) else None
        if not symbol or within.start <= symbol.position < within.end:
            return False
        return isinstance(node, tree.Variable) and node.name not in self.constants

    def _check_measures(
        self, measures: list[tree.Item], keys: list[tree.Expression]
    ) -> None:
        mixed = [item for item in measures if not _is_aggregate(item.expression)]
        kept = {self.shapes.of(key) for key in keys if mixed and _is_simple(key)}
        for item in mixed:
            for node in self._loose(item.expression, kept):
                if isinstance(node, tree.Variable):
                    message = f"`{node.name}` is used beside an aggregate, but is not a grouping key"
                    advice = (
                        "Make it a column of its own, or aggregate in an earlier WITH."
                    )
                    self.report("invalid-aggregation", node, message, advice)

    def _loose(self, expression: tree.Expression, kept: set[int]) -> list[tree.Node]:
        """The aggregates and row variables of an expression that are not in `kept`."""
        found = self.shapes.uncovered(
            expression,
            kept,
            lambda node: _is_aggregate(node) or self._reads_row(node, expression),
        )
        return sorted(found, key=lambda node: node.start)

    def _check_after_grouping(
        self, clause: tree.Projection, keys: list[tree.Expression], names: set[str]
    ) -> None:
        later = [key for key in (*clause.order, clause.where) if key]
        later = [
            key
            for key in later
            if not (isinstance(key, tree.Variable) and key.name in names)
        ]
        projected = (*keys, *(item.expression for item in clause.items))
        kept = {self.shapes.of(expression) for expression in projected if later}
        for expression in later:
            for node in self._loose(expression, kept):
                if isinstance(node, tree.Variable):
                    if node.name not in names and not clause.star:
                        message = f"`{node.name}` is gone after DISTINCT or aggregation"
                        advice = f"Add what you need of it to the {clause.keyword}, or sort and filter earlier."
                        self.report("unbound-variable", node, message, advice)
                elif "25" not in self.options and _aggregates_in(expression):
                    message = f"`{self.source(node)}` is not one of the columns"
                    advice = f"Add it to the {clause.keyword} with a name, and use that name."
                    self.report("invalid-aggregation", node, message, advice)

    def _paging(self, clause: tree.Projection) -> None:
        if clause.skip:
            self.row_count(clause.skip, "offset")
        if clause.limit:
            self.row_count(clause.limit, "limit")

    def row_count(self, count: tree.Expression, role: Role) -> None:
        user = "LIMIT" if role == "limit" else "SKIP"
        self.expect(count, WHOLE, INTEGER, user)
        if isinstance(count, tree.Literal) and (
            count.value is None or (isinstance(count.value, int) and count.value < 0)
        ):
            self.report(
                "invalid-arguments",
                count,
                f"{user} cannot be {self.source(count)}",
                "Give 0 or more.",
            )
        for node in count.walk():
            if self._reads_row(node, count) or isinstance(node, tree.Path):
                message = f"{user} cannot depend on the rows or the graph"
                self.report(
                    "invalid-arguments", node, message, "Use a number or a parameter."
                )
            elif isinstance(count, tree.Chain) and isinstance(node, tree.Parameter):
                self.hint(node, INTEGER)
        inner = count
        if isinstance(count, tree.Call) and count.function.name.lower() == "tointeger":
            inner = next(iter(count.arguments), count)
        bounds = Property("integer", minimum=int(role == "limit"))
        self.hint(
            inner,
            Type("integer", source=bounds, role=role),
            None if inner is not count else WHOLE,
            "bounded",
        )
