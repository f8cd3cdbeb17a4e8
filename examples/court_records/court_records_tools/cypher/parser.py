"""Cypher text to a syntax tree, for Cypher 5 and Cypher 25."""

from . import tree
from .cursor import SeveralStatements
from .keywords import CLAUSES
from .parse_clauses import ClauseParser

_EXPECTED = (*sorted(CLAUSES), "WHERE", "UNION", "AND", "DESC")
# What people and models bring from SQL.
_ADVICE = {
    "HAVING": "Aggregate in a WITH clause, and filter it with WHERE.",
    "BETWEEN": "Write a range as low <= x <= high.",
    "LIKE": "Use CONTAINS, STARTS WITH, ENDS WITH or =~.",
    "NOT": "NOT goes before the whole test, as in NOT x IN list.",
    "NULLS": "Sort by `x IS NULL` first to place the nulls.",
    "WHERE": "WHERE follows MATCH, WITH or YIELD, once; join conditions with AND.",
}


def parse(text: str) -> tree.Statement:
    """Raises `CypherSyntaxError`, or its subclass `TooLarge` or `SeveralStatements`."""
    return _Parser(text).statement()


class _Parser(ClauseParser):
    def statement(self) -> tree.Statement:
        options = self._options()
        query = self.query()
        csv = self.accept("FORMAT", "CSV")
        if self.accept(";") and self.token.kind != "end":
            raise SeveralStatements(
                "only one statement is allowed",
                self.start,
                self.token.end,
                "Remove what follows the semicolon, or join the parts with WITH or UNION.",
            )
        if self.token.kind != "end":
            wanted = "an operator, a new clause or the end"
            raise self.unexpected(wanted, _EXPECTED, _ADVICE.get(self.word))
        return tree.Statement(query.start, query.end, query, options, csv)

    def _options(self) -> list[str]:
        options = []
        while option := self.accept_any("CYPHER", "EXPLAIN", "PROFILE"):
            options.append(option)
            if option == "CYPHER" and self.token.value in ("5", "25"):
                options.append(self.advance().value)
            while option == "CYPHER" and self.at_name() and self.peek() == "=":
                self.position += 2
                self.name("the option's value")
        return options

    def query(self) -> tree.Query:
        parts = self.separated(self._step, "NEXT")
        if len(parts) == 1:
            return parts[0]
        return tree.Sequence(parts[0].start, self.end, parts)

    def _step(self) -> tree.Query:
        return self._conditional() if self.word == "WHEN" else self._union()

    def _conditional(self) -> tree.Conditional:
        start = self.start
        tests, parts = [], []
        while self.accept("WHEN"):
            tests.append(self.expression())
            self.expect("THEN")
            parts.append(self._single())
        if self.accept("ELSE"):
            parts.append(self._single())
        return tree.Conditional(start, self.end, tests, parts)

    def _union(self) -> tree.Query:
        parts, joints = [self._single()], []
        while self.word == "UNION":
            start = self.advance().start
            keeps_all = self.accept_any("ALL", "DISTINCT") == "ALL"
            joint = "UNION ALL" if keeps_all else "UNION"
            joints.append(tree.Name(start, self.end, joint))
            parts.append(self._single())
        return (
            tree.Union(parts[0].start, self.end, parts, joints) if joints else parts[0]
        )

    def _single(self) -> tree.Query:
        start = self.start
        parts: list[tree.Query] = []
        if self.word != "{":
            clauses = self.clauses()
            parts.append(tree.Clauses(start, self.end, clauses))
            if self.word != "{" or [clause.keyword for clause in clauses] != ["USE"]:
                return parts[0]
        self.expect("{")
        parts.append(self.nested(self.query))
        self.expect("}")
        return tree.Sequence(start, self.end, parts)
