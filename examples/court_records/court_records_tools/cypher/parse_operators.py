"""Parsing of operators, by precedence."""

from abc import abstractmethod

from . import tree
from .parse_patterns import PatternParser

_NOT, _COMPARISON, _PREDICATE, _SIGN = 4, 5, 6, 10
_PRECEDENCE = {
    "OR": 1,
    "XOR": 2,
    "AND": 3,
    **dict.fromkeys(("=", "<>", "!=", "<", "<=", ">", ">="), _COMPARISON),
    **dict.fromkeys(("IN", "STARTS", "ENDS", "CONTAINS", "=~", "IS", "::"), _PREDICATE),
    **dict.fromkeys(("+", "-", "||"), 7),
    **dict.fromkeys(("*", "/", "%"), 8),
    "^": 9,
}
NORMAL_FORMS = ("NFC", "NFD", "NFKC", "NFKD")
_TYPE_WORDS = """
    ANY ARRAY BOOL BOOLEAN DATE DATETIME DURATION EDGE FLOAT FLOAT32 FLOAT64 INT INT8
    INT16 INT32 INT64 INTEGER INTEGER8 INTEGER16 INTEGER32 INTEGER64 LIST LOCAL MAP NODE
    NOTHING NULL PATH PATHS POINT PROPERTY RELATIONSHIP SIGNED STRING TIME TIMESTAMP UUID
    VALUE VARCHAR VECTOR VERTEX ZONED
"""
_TYPE_NAMES = tuple(_TYPE_WORDS.split())


class OperatorParser(PatternParser):
    @abstractmethod
    def atom(self) -> tree.Expression: ...

    @abstractmethod
    def number(self, start: int, sign: int) -> tree.Literal: ...

    def expression(self, above: int = 0) -> tree.Expression:
        """An expression whose operators bind more tightly than `above`."""
        depth = self.depth
        self.descend()
        start = self.start
        left = self._operand(above)
        while (level := self._precedence()) > above:
            if self.word in ("IS", "::"):
                self.descend()
                left = self._test(start, left)
                continue
            operators, operands = [], [left]
            while self._precedence() == level and self.word not in ("IS", "::"):
                operators.append(self._operator())
                operands.append(self.expression(level))
                if level == _PREDICATE:
                    self.descend()
                    break
            left = tree.Chain(start, self.end, operators, operands)
        self.depth = depth
        return left

    def case_test(self) -> tree.Expression:
        """What follows WHEN in `CASE x WHEN ...`: a value, or half of a comparison."""
        start = self.start
        subject = tree.CaseSubject(start, start)
        if self.word in ("IS", "::"):
            return self._test(start, subject)
        if self._precedence() in (_COMPARISON, _PREDICATE) and self.peek() != "THEN":
            operator, value = self._operator(), self.expression(_PREDICATE)
        else:
            operator, value = "=", self.expression()
        return tree.Chain(start, self.end, [operator], [subject, value])

    def _precedence(self) -> int:
        level = _PRECEDENCE.get(self.words[self.position], 0)
        if level and not self.token.text.isascii() and self.token.kind == "symbol":
            raise self.unexpected("an operator", advice=f"Type a plain {self.word}.")
        return level

    def _operator(self) -> str:
        word = self.word
        self.advance()
        if word in ("STARTS", "ENDS"):
            self.expect("WITH")
            return f"{word} WITH"
        return word

    def _operand(self, above: int) -> tree.Expression:
        start, word = self.start, self.word
        if word == "NOT" and above <= _NOT and self.at_keyword("NOT"):
            self.advance()
            operand = self.expression(_NOT)
        elif word in ("+", "-") and self.token.text == word:
            self.advance()
            if word == "-" and self.token.kind == "number":
                return self.number(start, -1)
            operand = self.expression(_SIGN)
        else:
            return self.postfix()
        return tree.Unary(start, self.end, word, operand)

    def postfix(self) -> tree.Expression:
        """An atom with its property accesses, subscripts and labels."""
        start = self.start
        subject = self.atom()
        while word := self.accept_any(".", "[", ":"):
            self.descend()
            if word == ".":
                key = self.name("a property name")
                subject = tree.Access(start, self.end, subject, key)
            elif word == "[":
                subject = self._subscript(start, subject)
            else:
                return self._label_test(start, subject)
        return subject

    def _subscript(self, start: int, subject: tree.Expression) -> tree.Expression:
        bounds = [] if self.word == ".." else [self.expression()]
        if not self.accept(".."):
            self.expect("]")
            return tree.Index(start, self.end, subject, bounds[0])
        if self.word != "]":
            bounds.append(self.expression())
        self.expect("]")
        return tree.Slice(start, self.end, subject, bounds)

    def _label_test(self, start: int, subject: tree.Expression) -> tree.LabelTest:
        labels = self.labels()
        return tree.LabelTest(start, self.end, subject, labels)

    def _test(self, start: int, subject: tree.Expression) -> tree.Expression:
        negated = self.accept("IS", "NOT")
        if not negated:
            self.accept("IS")
        if self.accept("NULL"):
            operator = "IS NOT NULL" if negated else "IS NULL"
        elif self.accept_any("::", "TYPED"):
            operator = "IS TYPED"
            self._value_type()
        elif self.word in (*NORMAL_FORMS, "NORMALIZED"):
            operator = "IS NORMALIZED"
            self.accept_any(*NORMAL_FORMS)
            self.expect("NORMALIZED")
        else:
            self.accept("LABELED")
            test = self._label_test(start, subject)
            return tree.Unary(start, self.end, "NOT", test) if negated else test
        return tree.Unary(start, self.end, operator, subject)

    def _value_type(self) -> None:
        """Read a type, such as `LIST<INTEGER NOT NULL> | STRING`. Nothing needs its parts."""
        while True:
            if self.word not in _TYPE_NAMES:
                raise self.unexpected("a type", _TYPE_NAMES)
            while self._type_part():
                pass
            if self.position == self.reserved_bar or not self.accept("|"):
                return

    def _type_part(self) -> bool:
        previous = self.words[self.position - 1]
        if previous in ("LIST", "ARRAY", "ANY", "VALUE", "VECTOR") and self.accept("<"):
            self.nested(self._value_type)
            self.expect(">")
        elif previous in ("VECTOR", ">") and self.accept("("):
            self.count()
            if self.accept(","):
                self.nested(self._value_type)
            self.expect(")")
        elif self.word in ("WITH", "WITHOUT") and previous in ("TIME", "TIMESTAMP"):
            self.advance()
            if not self.accept("TIMEZONE"):
                self.expect("TIME", "ZONE")
        else:
            return bool(self.accept_any("!", *_TYPE_NAMES)) or self.accept(
                "NOT", "NULL"
            )
        return True
