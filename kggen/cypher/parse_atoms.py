"""Parsing of literals, calls, comprehensions and the other operands."""

import math
import re
from abc import abstractmethod

from . import tree
from .lexer import CypherSyntaxError
from .parse_operators import OperatorParser
from .parse_patterns import PATH_PREFIXES, SHORTEST_FUNCTIONS

_CONSTANTS = {
    "TRUE": True,
    "FALSE": False,
    "NULL": None,
    "NAN": math.nan,
    "INF": math.inf,
    "INFINITY": math.inf,
}
# Functions with an argument that is a bare word, and that argument's place.
_WORD_ARGUMENTS = {
    "normalize": 1,
    "property_exists": 1,
    "vector": 2,
    "vector_distance": 2,
    "vector_norm": 1,
}
# What follows a variable that is spelt like a keyword, such as `case` or `distinct`.
AFTER_VARIABLE = (
    ".",
    ",",
    ")",
    "]",
    "}",
    ":",
    "=",
    "<>",
    "AS",
    "IS",
    "IN",
    "ORDER",
    ";",
)


class AtomParser(OperatorParser):
    @abstractmethod
    def query(self) -> tree.Query: ...

    @abstractmethod
    def match(self, start: int, optional: bool) -> tree.Match: ...

    def at_keyword(self, word: str) -> bool:
        """Whether `word` comes next, and not as the name of a variable."""
        return (
            self.word == word
            and self.peek() not in AFTER_VARIABLE
            and self.tokens[self.position + 1].kind != "end"
        )

    def atom(self) -> tree.Expression:
        token, word = self.token, self.word
        if token.kind == "string":
            return tree.Literal(token.start, token.end, self.advance().value)
        if token.kind == "number":
            return self.number(token.start, 1)
        if token.kind == "parameter":
            return self.parameter()
        if self.at_name():
            return self._named()
        if word == "[":
            return self._bracketed()
        if word == "{":
            if self.at_name(1) and self.peek(2) == "}":
                advice = f"Write a parameter as ${self.tokens[self.position + 1].text}."
                raise self.unexpected("an expression", advice=advice)
            return self.map_literal()
        if self.pattern_at(self.position):
            path = self.simple_path()
            return tree.PatternExpression(path.start, path.end, path)
        if not self.accept("("):
            raise self.unexpected("an expression")
        inner = self.expression()
        self.expect(")")
        return inner

    def number(self, start: int, sign: int) -> tree.Literal:
        text = self.token.value
        value: int | float
        try:
            if re.fullmatch(r"0[0-9_]+", text):  # octal, before Cypher 5
                raise ValueError(text)
            if re.fullmatch(r"0[xX].*|0o.*|[0-9_]+", text):
                value = sign * int(text, 0)
                fits = -(2**63) <= value < 2**63
            else:
                value = sign * float(text)
                fits = math.isfinite(value)
        except ValueError:
            raise self.unexpected("a number") from None
        self.advance()
        if not fits:
            message = "this number does not fit in 64 bits"
            raise CypherSyntaxError(message, start, self.end, "Keep it as text.")
        return tree.Literal(start, self.end, value)

    def map_literal(self) -> tree.MapOf:
        start = self.start
        entries = self.enclosed("{", self._entry)
        return tree.MapOf(start, self.end, entries)

    def _entry(self) -> tree.Entry:
        key = self.name("a property name")
        self.expect(":")
        value = self.expression()
        return tree.Entry(key.start, self.end, key, value)

    def _named(self) -> tree.Expression:
        start, word, following = self.start, self.word, self.peek()
        if word in _CONSTANTS and following not in ("(", "."):
            return tree.Literal(start, self.advance().end, _CONSTANTS[word])
        if self.at_keyword("CASE") and not self._at_map_projection():
            return self._case()
        if following == "{" and word in ("EXISTS", "COUNT", "COLLECT"):
            if not self._at_map_projection():
                return self._subquery()
        elif following == "(" and (special := self._special_form()):
            return special
        if self._at_call():
            return self._call()
        variable = self.variable()
        return self._map_projection(variable) if self.word == "{" else variable

    def _at_map_projection(self) -> bool:
        return self.peek() == "{" and self.peek(2) == "."

    def _at_call(self) -> bool:
        ahead = 1
        while self.peek(ahead) == "." and self.at_name(ahead + 1):
            ahead += 2
        return self.peek(ahead) == "("

    def _special_form(self) -> tree.Expression | None:
        start, word = self.start, self.word
        if word in SHORTEST_FUNCTIONS:
            path = self.path()
            return tree.PatternExpression(start, self.end, path)
        if word in ("ALL", "ANY", "NONE", "SINGLE"):
            self.position += 2
            form = self._iteration(start, word, ")")
            if not form.where or form.result:
                message = f"{word.lower()}() needs a WHERE, and nothing after it"
                advice = f"Write {word.lower()}(x IN list WHERE condition)."
                raise CypherSyntaxError(message, start, self.end, advice)
            return form
        if word in ("REDUCE", "ALLREDUCE"):
            return self._reduce()
        if word in ("EXTRACT", "FILTER") and self.peek(3) == "IN":
            advice = "Use a list comprehension: [x IN list WHERE condition | value]."
            message = f"{word.lower()}() is no longer a part of Cypher"
            raise CypherSyntaxError(message, start, self.token.end, advice)
        return None

    def _call(self) -> tree.Call:
        function = self.dotted_name()
        name = function.name.lower()
        call = tree.Call(function.start, function.end, function, [])
        self.expect("(")
        if name == "count" and self.at("*", ")"):
            call.arguments.append(tree.Literal(self.start, self.advance().end, "*"))
        elif self.word != ")":
            call.distinct = self.at_keyword("DISTINCT")
            if call.distinct or (self.at_keyword("ALL") and self.peek() != "("):
                self.advance()
            separators = [","]
            if name == "trim":
                self._skip_trim_options()
                separators.append("FROM")
            while not call.arguments or self.accept_any(*separators):
                bare = _WORD_ARGUMENTS.get(name) == len(call.arguments)
                call.arguments.append(self._bare_word() if bare else self.expression())
        if not self.accept(")"):
            raise self.unexpected("`,` or `)`")
        call.end = self.end
        return call

    def _skip_trim_options(self) -> None:
        if any(map(self.at_keyword, ("BOTH", "LEADING", "TRAILING"))):
            self.advance()
        if self.at_keyword("FROM"):
            self.advance()

    def _bare_word(self) -> tree.Literal:
        self.accept("SIGNED")
        word = self.name("a keyword")
        return tree.Literal(word.start, word.end, word.name)

    def _bracketed(self) -> tree.Expression:
        start, opener = self.start, self.position
        if self.at_name(1) and self.peek(2) == "IN" and not self._at_list_of_tests():
            self.advance()
            return self._iteration(start, "LIST", "]")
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
        if self.peek() in _CONSTANTS:
            return True
        position, closer = self.position + 1, self.closer.get(self.position, 0)
        while position < closer and self.words[position] != ",":
            position = self.closer.get(position, position) + 1
        return position < closer

    def _before_bar(self, opener: int, keyword: str) -> tree.Expression | None:
        """The expression after `keyword`, up to the | of the brackets at `opener`."""
        if not self.accept(keyword):
            return None
        outer, bar = self.reserved_bar, self.last_bar.get(opener)
        # In `[n IN nodes WHERE n:A|B]`, B is a label; in `[... n:A | n]`, n is not.
        if bar and self.words[bar + 2] in ("]", ")"):
            last = self.tokens[bar + 1]
            if last.kind == "name" and last.value[0].isupper():
                bar = None
        self.reserved_bar = bar
        expression = self.expression()
        self.reserved_bar = outer
        return expression

    def loop_head(self, opener: int) -> tuple[tree.Variable, tree.Expression]:
        variable = self.variable()
        items = self._before_bar(opener, "IN")
        if not items:
            raise self.unexpected("`IN`")
        return variable, items

    def _iteration(self, start: int, form: str, closer: str) -> tree.Iteration:
        opener = self.position - 1
        variable, items = self.loop_head(opener)
        where = self._before_bar(opener, "WHERE")
        result = self.expression() if self.accept("|") else None
        self.expect(closer)
        return tree.Iteration(start, self.end, form, variable, items, where, result)

    def _reduce(self) -> tree.Iteration:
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

    def _case(self) -> tree.Case:
        start = self.advance().start
        subject = None if self.word == "WHEN" else self.expression()
        branches: list[tree.Branch] = []
        while not branches or self.word == "WHEN":
            branch_start = self.start
            self.expect("WHEN")
            tests = self.separated(self.case_test) if subject else [self.expression()]
            self.expect("THEN")
            result = self.expression()
            branches.append(tree.Branch(branch_start, self.end, tests, result))
        default = self.expression() if self.accept("ELSE") else None
        self.expect("END")
        return tree.Case(start, self.end, subject, branches, default)

    def _subquery(self) -> tree.Subquery:
        start, form = self.start, self.word
        self.position += 2
        bare = self.word in ("(", "REPEATABLE", "DIFFERENT", *PATH_PREFIXES)
        query: tree.Query
        if form != "COLLECT" and (bare or self.peek() == "="):
            match = self.match(self.start, optional=False)
            query = tree.Clauses(match.start, match.end, [match])
        else:
            query = self.nested(self.query)
        self.expect("}")
        return tree.Subquery(start, self.end, form, query)

    def _map_projection(self, subject: tree.Variable) -> tree.MapProjection:
        projection = tree.MapProjection(subject.start, subject.end, subject, [], None)

        def selector() -> None:
            start = self.start
            value: tree.Expression
            if self.accept(".", "*"):
                projection.everything = tree.Node(start, self.end)
                return
            if self.accept("."):
                key = self.name("a property name")
                value = tree.Access(start, self.end, subject, key)
            elif self.peek() == ":":
                projection.entries.append(self._entry())
                return
            else:
                value = self.variable()
                key = tree.Name(start, self.end, value.name)
            projection.entries.append(tree.Entry(start, self.end, key, value))

        self.enclosed("{", selector)
        projection.end = self.end
        return projection
