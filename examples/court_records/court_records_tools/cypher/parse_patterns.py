"""Parsing of graph patterns and label expressions."""

from abc import ABC, abstractmethod

from . import tree
from .cursor import NAME_KINDS
from .keywords import KeywordCursor
from .lexer import CypherSyntaxError

SHORTEST_FUNCTIONS = ("SHORTESTPATH", "ALLSHORTESTPATHS")
_PATH_MODES = ("WALK", "TRAIL", "ACYCLIC")
PATH_PREFIXES = ("ANY", "ALL", "SHORTEST", *_PATH_MODES, *SHORTEST_FUNCTIONS)


class PatternParser(KeywordCursor, ABC):
    # The | that ends a comprehension's filter, which a label expression must leave.
    reserved_bar: int | None = None

    @abstractmethod
    def expression(self, above: int = 0) -> tree.Expression: ...

    @abstractmethod
    def map_literal(self) -> tree.MapOf: ...

    def where(self) -> tree.Expression | None:
        return self.expression() if self.accept("WHERE") else None

    def parameter(self) -> tree.Parameter:
        token = self.advance()
        return tree.Parameter(token.start, token.end, token.value)

    def pattern_at(self, position: int) -> bool:
        """Whether a node and a relationship start here, not arithmetic."""
        words = self.words
        if words[position] != "(" or position not in self.closer:
            return False
        inside = position + 1 + (self.tokens[position + 1].kind in NAME_KINDS)
        if words[inside] not in (")", ":", "{", "IS", "WHERE") and (
            self.tokens[inside].kind != "parameter" or inside == position + 1
        ):
            return False
        after = self.closer[position] + 1
        after += words[after] == "<"
        if words[after] != "-":
            return False
        after = self.closer.get(after + 1, after) + 1
        return words[after] == "-" and words[after + 1] in ("(", ">")

    def path(self) -> tree.Path:
        path = tree.Path(self.start, self.start, None, [])
        if self.at_name() and self.peek() == "=":
            path.variable = self.variable()
            self.advance()
        self._selector(path)
        path.shortest = self.accept_any(*SHORTEST_FUNCTIONS)
        if path.shortest:
            self.expect("(")
        path.parts.append(self._node_or_group())
        while self.word in ("(", "-", "<"):
            if self.word != "(":
                path.parts += self._relationship(quantifiable=True), self._node()
            else:
                path.parts.append(self._node_or_group())
        if path.shortest:
            self.expect(")")
        path.end = self.end
        return path

    def simple_path(self) -> tree.Path:
        """The nodes and relationships, without quantifiers, that an expression allows."""
        path = tree.Path(self.start, self.start, None, [self._node()])
        while self.at("-", "-") or self.at("-", "[") or self.at("<", "-"):
            path.parts += self._relationship(quantifiable=False), self._node()
        path.end = self.end
        return path

    def _selector(self, path: tree.Path) -> None:
        first = self.accept_any("ANY", "ALL")
        shortest = self.accept("SHORTEST")
        if first or shortest:
            path.selective = shortest or first == "ANY"
            if self.token.kind == "parameter":
                path.count = self.parameter()
            elif self.token.kind == "number":
                path.count = tree.Literal(self.start, self.token.end, self.count())
        mode = self.accept_any(*_PATH_MODES)
        if first or shortest or mode:
            self.accept_any("PATH", "PATHS")
            grouped = shortest and self.accept_any("GROUP", "GROUPS")
            if shortest and not (first or grouped or path.count):
                raise self.unexpected("a number of paths, as in `SHORTEST 1`")

    def _node_or_group(self) -> tree.NodePattern | tree.Group:
        grouped = self.word == "(" and (
            self.peek() == "("
            or (self.at_name(1) and self.peek(2) == "=")
            or (self.peek() in SHORTEST_FUNCTIONS and self.peek(2) == "(")
        )
        if not grouped:
            return self._node()
        start = self.advance().start
        path = self.nested(self.path)
        where = self.where()
        self.expect(")")
        quantified = self._quantifier() is not None
        return tree.Group(start, self.end, path, where, quantified)

    def _node(self) -> tree.NodePattern:
        start = self.start
        if not self.accept("("):
            raise self.unexpected("a node pattern such as `(n:Label)`")
        variable, labels = self._variable_and_labels()
        properties, where = self._properties(), self.where()
        self.expect(")")
        return tree.NodePattern(start, self.end, variable, labels, properties, where)

    def _relationship(self, quantifiable: bool) -> tree.RelationshipPattern:
        start = self.start
        left = self.accept("<")
        self.expect("-")
        variable = labels = properties = where = fewest = None
        if self.accept("["):
            variable, labels = self._variable_and_labels()
            if labels and labels.operator == "&":
                self._refuse_colons(labels)
            fewest = self._length()
            properties, where = self._properties(), self.where()
            self.expect("]")
        self.expect("-")
        right = self.accept(">")
        direction = "both" if left == right else "left" if left else "right"
        repeats = self._quantifier() if quantifiable else None
        if repeats is not None and fewest is not None:
            message = "a relationship cannot have both `*` and a quantifier"
            raise CypherSyntaxError(message, start, self.end, "Keep one of them.")
        return tree.RelationshipPattern(
            start,
            self.end,
            variable,
            labels,
            properties,
            where,
            direction,
            fewest if repeats is None else repeats,
            quantified=repeats is not None,
        )

    def _refuse_colons(self, types: tree.Labels) -> None:
        if self.text[types.operands[0].end : types.operands[1].start].strip() == ":":
            message = "a relationship has only one type"
            raise CypherSyntaxError(message, types.start, types.end, "Write :A|B.")

    def _variable_and_labels(self) -> tuple[tree.Variable | None, tree.Labels | None]:
        keyword = self.word in ("IS", "WHERE") and self.peek() not in (
            ")",
            "]",
            ":",
            "{",
            "*",
        )
        variable = self.variable() if self.at_name() and not keyword else None
        return variable, self.labels() if self.accept_any(":", "IS") else None

    def _properties(self) -> tree.MapOf | tree.Parameter | None:
        if self.token.kind == "parameter":
            return self.parameter()
        return self.map_literal() if self.word == "{" else None

    def _length(self) -> int | None:
        if not self.accept("*"):
            return None
        fewest = self.count()
        if self.accept(".."):
            self.count()
        return 1 if fewest is None else fewest

    def _quantifier(self) -> int | None:
        """The least number of repeats, if a quantifier comes next."""
        if sign := self.accept_any("+", "*"):
            return int(sign == "+")
        start = self.start
        if not self.accept("{"):
            return None
        fewest = most = self.count()
        if self.accept(","):
            most = self.count()
        elif fewest is None:
            raise self.unexpected("a number")
        self.expect("}")
        if most is not None and most < max(fewest or 0, 1):
            message = "this quantifier allows no repeats"
            advice = "The upper bound must be at least 1, and at least the lower bound."
            raise CypherSyntaxError(message, start, self.end, advice)
        return fewest or 0

    def count(self) -> int | None:
        if self.token.kind == "parameter":
            advice = "A path's length cannot be a parameter; test length(path) instead."
            raise self.unexpected("a number", advice=advice)
        digits = self.token.value.replace("_", "")
        if self.token.kind != "number":
            return None
        if not digits.isdecimal() or len(digits) > 19:
            raise self.unexpected("a whole number")
        self.advance()
        return int(digits)

    def labels(self) -> tree.Labels:
        """A label expression, after its first colon."""
        first = self.position
        labels = self._either_label()
        words = self.words[first : self.position]
        conjoined = any(
            word == ":" and words[index - 1] != "|" for index, word in enumerate(words)
        )
        dynamic = conjoined and any(
            isinstance(part, tree.Expression) for part in labels.walk()
        )
        if conjoined and not dynamic and not {"|", "&", "!", "%"}.isdisjoint(words):
            message = "`:` between labels cannot be mixed with `|`, `&`, `!` or `%`"
            raise CypherSyntaxError(
                message, labels.start, labels.end, "Use `&` for it."
            )
        return labels

    def _either_label(self) -> tree.Labels:
        options = [self._all_labels()]
        while self.position != self.reserved_bar and self.accept("|"):
            self.accept(":")
            options.append(self._all_labels())
        return self._combine("|", options)

    def _all_labels(self) -> tree.Labels:
        parts = [self._label()]
        while self.accept_any("&", ":"):
            parts.append(self._label())
        return self._combine("&", parts)

    def _combine(self, operator: str, parts: list[tree.Labels]) -> tree.Labels:
        if len(parts) == 1:
            return parts[0]
        return tree.Labels(parts[0].start, self.end, operator, operands=parts)

    def _label(self) -> tree.Labels:
        start = self.start
        if self.accept("!"):
            operand = self.nested(self._label)
            return tree.Labels(start, self.end, "!", operands=[operand])
        if self.accept("%"):
            return tree.Labels(start, self.end, "%")
        if self.accept("("):
            inner = self.nested(self._either_label)
            self.expect(")")
            return inner
        if self.peek() == "(" and self.token.text.lower() in ("$", "$all", "$any"):
            self.position += 2
            dynamic = self.expression()
            self.expect(")")
            return tree.Labels(start, self.end, "$", dynamic=dynamic)
        if self.token.kind == "parameter":
            advice = f"Write a dynamic label or type as $({self.token.text})."
            raise self.unexpected("a label or type", advice=advice)
        name = self.name("a label or type")
        return tree.Labels(start, self.end, "name", name.name)
