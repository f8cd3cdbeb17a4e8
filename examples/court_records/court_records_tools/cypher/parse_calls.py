"""Parsing of CALL, for a procedure or a subquery."""

from . import tree
from .parse_atoms import AtomParser


class CallParser(AtomParser):
    def procedure_call(self, start: int, optional: bool) -> tree.ProcedureCall:
        procedure = self.dotted_name()
        arguments = self.enclosed("(", self.expression) if self.word == "(" else None
        yields, star, where = [], None, None
        if self.accept("YIELD", "*"):
            star = tree.Node(self.end - 1, self.end)
        elif self.accept("YIELD"):
            yields, where = self.separated(self._yield_item), self.where()
        return tree.ProcedureCall(
            start, self.end, "CALL", procedure, arguments, yields, star, where, optional
        )

    def _yield_item(self) -> tree.Item:
        output = self.variable()
        alias = self.variable() if self.accept("AS") else None
        return tree.Item(output.start, output.end, output, alias)

    def subquery_call(self, start: int, optional: bool) -> tree.SubqueryCall:
        everything = self.accept("(", "*", ")")
        imports = self.enclosed("(", self.variable) if self.word == "(" else None
        self.expect("{")
        query = self.nested(self.query)
        self.expect("}")
        batching = self._batching() if self.word == "IN" else None
        return tree.SubqueryCall(
            start, self.end, "CALL", query, imports, everything, optional, batching
        )

    def _batching(self) -> tree.Batching:
        start = self.advance().start
        amounts, status = [], None
        if self.word not in ("CONCURRENT", "TRANSACTIONS"):
            amounts.append(self.expression())
        self.accept("CONCURRENT")
        self.expect("TRANSACTIONS")
        while True:
            if self.accept("OF"):
                amounts.append(self.expression())
                self.expect_any("ROWS", "ROW")
            elif self.accept("ON", "ERROR", "RETRY"):
                timed = self.accept("FOR") or self.token.kind in ("number", "parameter")
                if timed:
                    amounts.append(self.expression())
                    self.expect_any("SECONDS", "SECOND", "SEC")
                if self.accept("THEN"):
                    self.expect_any("CONTINUE", "BREAK", "FAIL")
            elif self.accept("ON", "ERROR"):
                self.expect_any("CONTINUE", "BREAK", "FAIL")
            elif self.accept("REPORT", "STATUS", "AS"):
                status = self.variable()
            elif self.accept("DISJOINT", "BY"):
                if not self.accept_any("AUTO", "NONE"):
                    amounts += self.enclosed("(", self.expression)
            else:
                return tree.Batching(start, self.end, amounts, status)
