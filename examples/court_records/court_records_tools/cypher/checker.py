"""Checks of whole queries: clause after clause, subqueries, UNION, WHEN and NEXT."""

from collections.abc import Iterable
from dataclasses import replace
from typing import Literal

from . import composition, tree
from .check_clauses import ClauseChecker
from .check_projections import Column
from .problems import Severity
from .scope import Scope, Symbol
from .types import ANY, BOOLEAN, INTEGER, MAP, Type, join, list_of
from .wording import listing

Columns = list[Column] | None  # None when they are not known
# Where a query stands: as the statement, in CALL { }, or in EXISTS, COUNT or COLLECT.
Place = Literal["top", "call", "expression"]


class Checker(ClauseChecker):
    # What `CALL { WITH x ... }`, without a scope clause, may import.
    importable: Scope | None = None
    read_only: str | None = None  # the EXISTS, COUNT or COLLECT that is around

    def query(self, query: tree.Query, place: Place) -> Columns:
        """Check a query whose incoming variables are in scope."""
        if isinstance(query, tree.Clauses):
            return self._clauses(query.clauses, place)
        if isinstance(query, tree.Sequence):
            return self._sequence(query, place)
        if isinstance(query, tree.Union):
            for joint in query.joints:
                if joint.name != query.joints[0].name:
                    advice = "Use one of them throughout, or put a part in CALL () { }."
                    self.report(
                        "invalid-clause", joint, "UNION and UNION ALL are mixed", advice
                    )
            return self._branches(query.parts, place)
        assert isinstance(query, tree.Conditional)
        for test in query.tests:
            self.condition(test, "WHEN")
        return self._branches(query.parts, place)

    def _branches(self, parts: list[tree.Query], place: Place) -> Columns:
        results = []
        for part in parts:
            own = self.constants.new_child(dict(self.scope.maps[0]))
            with self.within(scope=own, alternative=True, importable=self.importable):
                results.append(self.query(part, place))
        merged = {column.name: column for column in results[0] or ()}
        for part, columns in zip(parts[1:], results[1:], strict=True):
            if columns is None or results[0] is None:
                return None
            if {column.name for column in columns} != merged.keys():
                message = "every part of a UNION or WHEN must return the same columns"
                advice = f"The first returns: {listing(merged) or 'nothing'}."
                self.report("invalid-clause", part, message, advice)
                continue
            for column in columns:
                first = merged[column.name]
                aliased = first.aliased and column.aliased
                merged[column.name] = replace(
                    first, type=join(first.type, column.type), aliased=aliased
                )
        return list(merged.values())

    def _sequence(self, sequence: tree.Sequence, place: Place) -> Columns:
        for part in sequence.parts[:-1]:
            if isinstance(part, tree.Clauses) and part.clauses[-1].keyword == "USE":
                continue
            columns = self.query(part, place)
            self.scope = self.constants.new_child()
            self._receive(columns or [])
        return self.query(sequence.parts[-1], place)

    def _receive(self, columns: list[Column], optional: bool = False) -> None:
        """Bring the columns of a subquery, or of the query before NEXT, into scope."""
        for column in columns:
            if not column.aliased:
                self.unaliased(column)
            variable = tree.Variable(column.start, column.end, column.name)
            self.declare(variable, column.type.or_null(optional))

    def _clauses(self, clauses: list[tree.Clause], place: Place) -> Columns:
        self._report(composition.order_faults(clauses))
        if place != "expression":
            self._report(composition.ending_faults(clauses))
        if "25" not in self.options:
            severity: Severity = "error" if "5" in self.options else "warning"
            self._report(
                composition.reads_after_writes(clauses), "not-portable", severity
            )
        body = [clause for clause in clauses if not isinstance(clause, tree.Use)]
        if self.importable is not None and body and body[0].keyword == "WITH":
            self._import(body[0], self.importable)
        self.importable = None
        columns: Columns = []
        for clause in clauses:
            if isinstance(clause, tree.ProcedureCall):
                alone = place == "top" and len(body) == 1
                yielded = self.procedure_call(clause, alone)
                columns = yielded if alone else []
            elif isinstance(clause, tree.Projection) and clause.keyword == "RETURN":
                columns = self.project(clause, shadows=place == "call")
            else:
                self._clause(clause)
                columns = None if clause.keyword in ("SHOW", "TERMINATE") else []
        return columns

    def _report(
        self,
        faults: Iterable[composition.Fault],
        code: str = "invalid-clause",
        severity: Severity = "error",
    ) -> None:
        for clause, message, advice in faults:
            self.report(code, clause, message, advice, severity)

    def _clause(self, clause: tree.Clause) -> None:
        if self.read_only and isinstance(clause, composition.UPDATES):
            message = f"{self.read_only} {{ }} cannot write"
            self.report("invalid-clause", clause, message, "Write in a CALL subquery.")
        match clause:
            case tree.Match():
                self.match_clause(clause)
            case tree.Projection(keyword="WITH"):
                self.project(clause)
            case tree.Projection():
                self.adjust(clause)
            case tree.Unwind():
                self.declare(clause.variable, self.each_of(clause.items))
            case tree.SubqueryCall():
                self._subquery_call(clause)
            case tree.Create():
                self.create(clause)
            case tree.Update():
                self.update(clause)
            case tree.Delete():
                self.delete(clause)
            case tree.Foreach():
                self._foreach(clause)
            case tree.LoadCsv():
                self.load_csv(clause)
            case tree.Use(graph=tree.Expression() as graph):
                self.infer(graph)
            case tree.Command():
                self.plug_in_arguments(list(clause.parameters))

    def _foreach(self, loop: tree.Foreach) -> None:
        each = self.each_of(loop.items)
        with self.within(scope=self.scope.new_child()):
            self.bind(loop.variable, each)
            for clause in loop.clauses:
                if isinstance(clause, composition.UPDATES):
                    self._clause(clause)
                    continue
                message = f"FOREACH can only write, so it cannot hold {clause.keyword}"
                self.report("invalid-clause", clause, message, "Use UNWIND instead.")
                break

    def _import(self, clause: tree.Clause, outer: Scope) -> None:
        """A first WITH that names an outer variable imports it."""
        assert isinstance(clause, tree.Projection)
        nodes = [node for item in clause.items for node in item.expression.walk()]
        used = {node.name for node in nodes if isinstance(node, tree.Variable)}
        used -= {
            node.variable.name for node in nodes if isinstance(node, tree.Iteration)
        }
        used = {name for name in used if name in outer}
        self.scope.update({name: outer[name] for name in used})
        if clause.star:
            self.scope = Scope(*self.scope.maps, *outer.maps)
        plain = all(
            isinstance(item.expression, tree.Variable)
            and (not item.alias or item.alias.name == item.expression.name)
            for item in clause.items
        )
        modified = (
            clause.distinct
            or clause.order
            or clause.where
            or clause.skip
            or clause.limit
        )
        if (used or clause.star) and (modified or not plain):
            message = "a WITH that imports variables can only list them"
            self.report(
                "invalid-clause", clause, message, "Do the rest in a second WITH."
            )

    def _subquery_call(self, call: tree.SubqueryCall) -> None:
        imported: dict[str, Symbol] = {}
        for variable in call.imports or ():
            value = self.lookup(variable)
            imported[variable.name] = self.symbols.get(
                variable, Symbol(value, variable.start)
            )
        constants = self.scope if call.imports_all else Scope(imported)
        legacy = call.imports is None and not call.imports_all
        with self.within(
            scope=constants.new_child(),
            constants=constants,
            importable=self.scope if legacy else None,
        ):
            columns = self.query(call.query, "call")
        self._receive(columns or [], call.optional or bool(call.batching))
        if call.batching:
            for amount in call.batching.amounts:
                self.infer(amount)
                self.hint(amount, INTEGER)
            if call.batching.status:
                self.declare(call.batching.status, MAP)

    def subquery(self, expression: tree.Subquery) -> Type:
        form = expression.form
        with self.within(
            scope=self.scope.new_child(),
            constants=self.scope,
            aggregates=None,
            importable=None,
            read_only=form,
        ):
            columns = self.query(expression.query, "expression")
        if form != "COLLECT":
            return BOOLEAN if form == "EXISTS" else INTEGER
        if not columns or len(columns) != 1:
            message = "COLLECT { } must return exactly one column"
            self.report(
                "invalid-clause",
                expression,
                message,
                "End it with RETURN and one value.",
            )
            return list_of(ANY)
        return list_of(columns[0].type)
