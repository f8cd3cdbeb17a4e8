"""Checks and types of operators."""

from dataclasses import replace

from . import tree
from .check_names import NameChecker
from .parameters import Relation
from .schema import Property
from .types import (
    ANY,
    BOOLEAN,
    FLOAT,
    INSTANTS,
    LISTS,
    NUMBER,
    NUMBERS,
    OPAQUE,
    SCALARS,
    STRING,
    TEMPORALS,
    TEXT,
    Type,
    element_of,
    join,
    list_of,
)
from .wording import article, conversion

_DURATION = Type("duration")
_AMOUNTS = NUMBERS | {"duration"}
_RELATIONS: dict[str, Relation] = {
    "=": "equal",
    "<>": "equal",
    "!=": "equal",
    "<=": "bounded",
    ">=": "bounded",
    "<": "related",
    ">": "related",
}
# What each operator takes, where the other operand does not decide it.
_OPERANDS = {
    "-": NUMBERS | TEMPORALS,
    "*": _AMOUNTS,
    "/": _AMOUNTS,
    "%": NUMBERS,
    "^": NUMBERS,
    "||": LISTS | TEXT,
}


class OperatorChecker(NameChecker):
    def unary(self, expression: tree.Unary) -> Type:
        operator, operand = expression.operator, expression.operand
        if operator == "NOT":
            return BOOLEAN.or_null(self.condition(operand, "NOT").nullable)
        if operator in ("+", "-"):
            value = self.expect(operand, _AMOUNTS, NUMBER, f"`{operator}`")
            return Type(value.kind, value.nullable)
        value = self.infer(operand)
        if operator.endswith("NULL"):
            self.parameters.allow_null(value)
        if operator == "IS TYPED":
            with self.within(alternative=True):
                self.hint(operand, None)
        return BOOLEAN.or_null(operator == "IS NORMALIZED")

    def chain(self, chain: tree.Chain) -> Type:
        first, operands = chain.operators[0], chain.operands
        if first in ("AND", "OR", "XOR"):
            with self.within(alternative=self.alternative or first != "AND"):
                types = [self.condition(operand, first) for operand in operands]
            return BOOLEAN.or_null(any(each.nullable for each in types))
        if "!=" in chain.operators:
            self.report(
                "not-portable", chain, "Neo4j has no operator `!=`", "Write <>."
            )
        if first in _RELATIONS:
            types = [self.infer(operand) for operand in operands]
            for index, operator in enumerate(chain.operators):
                self.compare(operands[index], operands[index + 1], _RELATIONS[operator])
            plain = all(
                each.kind == types[0].kind in ("string", "integer") for each in types
            )
            numeric = all(each.kind in NUMBERS for each in types)
            return BOOLEAN.or_null(
                not (plain or numeric) or any(t.nullable for t in types)
            )
        if first == "IN":
            return self._membership(*operands)
        if first in ("STARTS WITH", "ENDS WITH", "CONTAINS", "=~"):
            return self._text_test(first, *operands)
        return self._arithmetic(chain)

    def _membership(self, item: tree.Expression, items: tree.Expression) -> Type:
        value = self.infer(item)
        advice = "Use CONTAINS for part of a string, or = for one value."
        many = self.expect(items, LISTS, list_of(ANY), "IN", advice)
        element = element_of(many)
        if isinstance(items, tree.ListOf):
            for option in items.items:
                self.compare(item, option, "equal")
        elif self.mismatched(value, element):
            message = (
                f"`{self.source(item)}` is {article(value)}, so it is never in"
                f" `{self.source(items)}`, {article(many)}"
            )
            advice = conversion(
                value if value.origin or not many.origin else many,
                frozenset({element.kind}),
            )
            self.report("type-mismatch", item, message, advice)
        else:
            self.meet(item, element, "equal")
            described = (
                Property("any", description=value.source.description)
                if value.source
                else None
            )
            self.meet(items, replace(list_of(value), source=described), "equal")
        return BOOLEAN.or_null(value.nullable or many.nullable or element.nullable)

    def _text_test(
        self, operator: str, left: tree.Expression, right: tree.Expression
    ) -> Type:
        types = self.infer(left), self.infer(right)
        for operand, value in zip((left, right), types, strict=True):
            # Only =~ is an error on other values; the rest give null.
            if operator == "=~" or value.source or value.origin or not value.known:
                advice = (
                    "Use `value IN list` or any()." if value.kind == "list" else None
                )
                self.expect(operand, TEXT, STRING, operator, advice)
        if all(value.fits(TEXT) for value in types):
            self.compare(left, right, "related")
        return BOOLEAN.or_null(any(t.nullable or t.kind != "string" for t in types))

    def _arithmetic(self, chain: tree.Chain) -> Type:
        first = chain.operands[0]
        left = self._operand(first, chain.operators[0])
        for operator, operand in zip(chain.operators, chain.operands[1:], strict=True):
            right = self._operand(operand, operator)
            self._hint_operand(operand, operator, left)
            if operand is chain.operands[1] and right.kind not in INSTANTS:
                self._hint_operand(first, operator, right)
            result = _result(operator, left, right)
            if result is None:
                message = (
                    f"`{operator}` cannot combine {article(left)} with {article(right)}"
                )
                advice = "Convert one side."
                if left.kind in INSTANTS:
                    advice = (
                        "Add or subtract a duration(), or use duration.between(a, b)."
                    )
                self.report("type-mismatch", operand, message, advice)
            left = (result or ANY).or_null(left.nullable or right.nullable)
        return left

    def _operand(self, operand: tree.Expression, operator: str) -> Type:
        if operator == "+":
            return self.infer(operand)
        usual = NUMBER if operator in "*/%^" else None
        return self.expect(operand, _OPERANDS[operator], usual, f"`{operator}`")

    def _hint_operand(
        self, operand: tree.Expression, operator: str, other: Type
    ) -> None:
        if other.kind in INSTANTS:
            self.hint(operand, _DURATION, TEXT | LISTS | {"duration"})
        elif other.kind in NUMBERS and operator in "+-%":
            self.hint(operand, Type(other.kind), NUMBERS | TEXT | LISTS)
        elif other.kind == "string":
            self.hint(operand, STRING, SCALARS | LISTS)


def _result(operator: str, left: Type, right: Type) -> Type | None:
    """The type of an arithmetic result, or None if the operands do not go together."""
    a, b = left.kind, right.kind
    if operator in ("+", "||") and "list" in (a, b):
        elements = (
            element_of(x) if x.kind in ("list", "any") else x for x in (left, right)
        )
        return list_of(replace(join(*elements), origin=()))
    if not (left.known and right.known) or "vector" in (a, b):
        if operator in "%^":
            return FLOAT if operator == "^" else NUMBER
        return OPAQUE if left.holds_entities or right.holds_entities else ANY
    if a in NUMBERS and b in NUMBERS:
        if operator == "^" or "float" in (a, b):
            return FLOAT
        return Type(a) if a == b else NUMBER
    if operator in ("+", "||") and "string" in (a, b):
        return STRING if {a, b} <= SCALARS else None
    if operator in "+-" and a in TEMPORALS and b == "duration":
        return Type(a)
    if operator == "+" and a == "duration" and b in INSTANTS:
        return Type(b)
    scaled = a == "duration" and b in NUMBERS and operator in "*/"
    if scaled or (operator == "*" and a in NUMBERS and b == "duration"):
        return _DURATION
    return None
