"""Parsing of literals, calls, CASE, subqueries and the other operands."""

import math
import re
from abc import abstractmethod

from . import tree
from .lexer import TEMPLATE_END, TEMPLATE_START, CypherSyntaxError
from .parse_lists import CONSTANTS, ListParser
from .parse_patterns import PATH_PREFIXES, SHORTEST_FUNCTIONS

# Functions with an argument that is a bare word, and that argument's place.
_WORD_ARGUMENTS = {
    "normalize": 1,
    "property_exists": 1,
    "vector": 2,
    "vector_distance": 2,
    "vector_norm": 1,
}


class AtomParser(ListParser):
    @abstractmethod
    def query(self) -> tree.Query: ...

    @abstractmethod
    def match(self, start: int, optional: bool) -> tree.Match: ...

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
        if word == TEMPLATE_START:
            return self._template()
        if word == "[":
            return self.bracketed()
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
            if re.fullmatch(r"0x.*|0o.*|[0-9_]+", text):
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

    def _template(self) -> tree.Template:
        start = self.advance().start
        values = []
        self.advance()  # the lexer puts text, if only "", around each value
        while self.accept("{"):
            values.append(self.expression())
            self.expect("}")
            self.advance()
        self.expect(TEMPLATE_END)
        return tree.Template(start, self.end, values)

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
        if word in CONSTANTS and following != "(":
            return tree.Literal(start, self.advance().end, CONSTANTS[word])
        if word == "CASE" and self.at_case():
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
        return self.peek(2) == "." or (self.at_name(2) and self.peek(3) in (":", ","))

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
            return self.quantified_test()
        if word in ("REDUCE", "ALLREDUCE"):
            return self.reduction()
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
            if call.distinct or self.at_all():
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
