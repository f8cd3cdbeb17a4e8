"""Parsing of lists, and of the comprehensions and functions that loop over them."""

import math

from . import tree
from .parse_operators import OperatorParser

CONSTANTS = {
    "TRUE": True,
    "FALSE": False,
    "NULL": None,
    "NAN": math.nan,
    "INF": math.inf,
    "INFINITY": math.inf,
}


class ListParser(OperatorParser):
    def bracketed(self) -> tree.Expression:
        start, opener = self.start, self.position
        if self.at_name(1) and self.peek(2) == "IN" and not self._at_list_of_tests():
            return self._comprehension()
        named = self.at_name(1) and self.peek(2) == "="
        if opener in self.last_bar and self.pattern_at(opener + (3 if named else 1)):
            self.advance()
            variable = self.variable() if named else None
            self.accept("=")
            path = self.simple_path()
            path.variable = variable
            where = self._before_bar(opener, "WHERE")
            self.expect("|")
            result = self.expression()
            self.expect("]")
            return tree.PatternExpression(start, self.end, path, where, result)
        items = self.enclosed("[", self.expression)
        return tree.ListOf(start, self.end, items)

    def _at_list_of_tests(self) -> bool:
        """Tells `[a IN b, c]` and `[null IN b]` from a comprehension."""
        if self.peek() in CONSTANTS:
            return True
        position, closer = self.position + 1, self.closer.get(self.position, 0)
        while position < closer and self.words[position] != ",":
            position = self.closer.get(position, position) + 1
        return position < closer

    def _before_bar(self, opener: int | None, keyword: str) -> tree.Expression | None:
        """The expression after `keyword`, up to the last | in the brackets at `opener`."""
        if not self.accept(keyword):
            return None
        outer = self.reserved_bar
        self.reserved_bar = None if opener is None else self.last_bar.get(opener)
        expression = self.expression()
        self.reserved_bar = outer
        return expression

    def loop_head(self, opener: int | None) -> tuple[tree.Variable, tree.Expression]:
        variable = self.variable()
        items = self._before_bar(opener, "IN")
        if not items:
            raise self.unexpected("`IN`")
        return variable, items

    def _comprehension(self) -> tree.Iteration:
        start, opener = self.start, self.position
        self.advance()
        variable, items = self.loop_head(opener)
        where = self._before_bar(opener, "WHERE")
        result = self.expression() if self.accept("|") else None
        self.expect("]")
        return tree.Iteration(start, self.end, "LIST", variable, items, where, result)

    def quantified_test(self) -> tree.Iteration:
        start, form = self.start, self.word
        self.position += 2
        variable, items = self.loop_head(None)
        self.expect("WHERE")
        where = self.expression()
        self.expect(")")
        return tree.Iteration(start, self.end, form, variable, items, where, None)

    def reduction(self) -> tree.Iteration:
        start, form, opener = self.start, self.word, self.position + 1
        self.position += 2
        accumulator = self.variable()
        self.expect("=")
        initial = self.expression()
        self.expect(",")
        variable, items = self.loop_head(opener)
        self.expect("|")
        step, test = self.expression(), None
        if form == "ALLREDUCE":
            self.expect(",")
            test = self.expression()
        self.expect(")")
        return tree.Iteration(
            start, self.end, form, variable, items, test, step, accumulator, initial
        )
