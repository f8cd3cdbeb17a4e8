"""Checks of the clauses that read: MATCH, UNWIND, LOAD CSV and procedure calls."""

from . import tree
from .check_projections import Column
from .check_writes import WriteChecker
from .functions import PROCEDURES
from .types import (
    ANY,
    FLOAT,
    KINDS,
    LISTS,
    MAP,
    OPAQUE,
    STRING,
    TEXT,
    Type,
    element_of,
    list_of,
)
from .wording import listing


class ClauseChecker(WriteChecker):
    def match_clause(self, clause: tree.Match) -> None:
        outer = self.scope
        if clause.optional:
            self.scope = outer.new_child()
        search = clause.search
        if search and search.score:
            self.declare(search.score, FLOAT)
        self.match(clause.paths, clause.where)
        if search:
            self.lookup(search.variable)
            self.expect(search.query, LISTS | TEXT, list_of(FLOAT), "SEARCH")
            self.condition(search.where)
            self.row_count(search.limit, "limit")
        if clause.optional:
            # What it learnt of earlier variables holds only for the rows that matched.
            for name, symbol in self.scope.maps[0].items():
                if name not in outer:
                    outer[name] = symbol._replace(type=symbol.type.or_null())
            self.scope = outer

    def each_of(self, expression: tree.Expression) -> Type:
        """What UNWIND or FOREACH binds. Anything but a list stands for a list of itself."""
        items = self.infer(expression)
        self.hint(expression, list_of(ANY), KINDS)
        single = items.known and items.kind not in LISTS
        return items.not_null() if single else element_of(items)

    def load_csv(self, clause: tree.LoadCsv) -> None:
        self.expect(clause.url, TEXT, STRING, "LOAD CSV")
        self.declare(
            clause.variable, MAP if clause.headers else list_of(STRING.or_null())
        )

    def procedure_call(
        self, call: tree.ProcedureCall, alone: bool
    ) -> list[Column] | None:
        """Gives the columns that the call has when it is the whole statement, if known."""
        signature = PROCEDURES.get(call.procedure.name)
        if (
            call.arguments is None
            and not alone
            and (not signature or signature.arguments)
        ):
            message = "a procedure inside a query needs its parentheses"
            self.report(
                "invalid-arguments",
                call.procedure,
                message,
                "Add () and any arguments.",
            )
        miscased = {name.lower(): name for name in PROCEDURES}.get(
            call.procedure.name.lower()
        )
        if miscased and not signature:
            message = f"there is no procedure `{call.procedure.name}`"
            self.report(
                "unknown-function",
                call.procedure,
                message,
                f"Did you mean `{miscased}`?",
            )
        if signature and call.arguments is not None:
            self.arguments(call.procedure, call.arguments, signature)
        else:
            self.plug_in_arguments(call.arguments or [])
        outputs = signature.outputs if signature else {}
        if not alone and (call.star or (outputs and not call.yields)):
            message = "a procedure inside a query must name what it yields"
            advice = f"Write YIELD {listing(outputs) or 'and the names'}."
            self.report("invalid-clause", call.star or call, message, advice)
        columns = []
        for item in call.yields:
            output = item.expression
            assert isinstance(output, tree.Variable)
            if signature and output.name not in outputs:
                message = f"{signature.name} yields no `{output.name}`"
                advice = f"It yields: {listing(outputs) or 'nothing'}."
                self.report("unbound-variable", output, message, advice)
            value = outputs.get(output.name, OPAQUE).or_null(call.optional)
            variable = item.alias or output
            self.declare(variable, value)
            columns.append(Column(variable.name, value, item.start, item.end, True))
        self.filter(call.where)
        if columns or not signature:
            return columns or None
        return [
            Column(name, value, call.start, call.end, True)
            for name, value in outputs.items()
        ]
