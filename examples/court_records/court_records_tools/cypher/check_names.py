"""Checks of labels, relationship types, properties and the values that meet them."""

from dataclasses import replace

from . import tree
from .catalog import Names
from .check_state import State
from .parameters import WRITTEN, Relation
from .schema import Property
from .types import (
    INTEGER,
    STORED,
    TEMPORALS,
    WHOLE,
    Type,
    comparable,
    family,
)
from .wording import article, conversion, listing

_UNKNOWN: Names = frozenset()
_CASE_FUNCTIONS = ("tolower", "toupper", "lower", "upper", "trim")


class NameChecker(State):
    def label_names(self, labels: tree.Labels | None, kind: str) -> Names:
        """Check a label expression. Gives the names of which what it matches has one."""
        if labels is None:
            return _UNKNOWN
        if labels.dynamic:
            kinds = frozenset({"string", "list"})
            self.expect(
                labels.dynamic, kinds, Type("string"), "a dynamic label or type"
            )
        if labels.operator == "name":
            self._check_label(labels, kind)
            return frozenset({labels.name})
        parts = [self.label_names(operand, kind) for operand in labels.operands]
        if labels.operator == "|":
            return _UNKNOWN.union(*parts) if all(parts) else _UNKNOWN
        names = _UNKNOWN
        for part in dict.fromkeys(parts) if labels.operator == "&" else ():
            names = self.both(names, part, kind)
        return names

    def both(self, a: Names, b: Names, kind: str) -> Names:
        if len(a) > 64 and len(b) == 1:  # keeps a long run of labels linear
            return a & b or a
        if self.catalog and kind == "node":
            return self.catalog.both(a, b)
        return a & b or a | b

    def _check_label(self, at: tree.Labels, kind: str) -> None:
        if not self.catalog:
            return
        labels, types = self.catalog.all_labels, self.catalog.all_types
        known = {"node": [labels], "relationship": [types]}.get(kind, [labels, types])
        if self.saturated or any(at.name in names for names in known):
            return
        names = sorted(known[0])
        code, noun = (
            ("unknown-relationship", "relationship type")
            if kind == "relationship"
            else ("unknown-label", "label")
        )
        advice = (
            self.did_you_mean(at.name, names)
            or f"The schema has: {listing(names) or 'none'}."
        )
        self.report(code, at, f"there is no {noun} `{at.name}`", advice)

    def property_type(self, entity: Type, key: tree.Name) -> Type:
        """The type of a property of a node or relationship."""
        catalog = self.catalog
        if not catalog or not catalog.knows(entity):
            return STORED
        if found := catalog.property_type(entity, key.name):
            return found.or_null(entity.nullable)
        if key.name not in self.scratch_properties and not self.saturated:
            self._unknown_property(entity, key)
        return STORED

    def _unknown_property(self, entity: Type, key: tree.Name) -> None:
        assert self.catalog
        owners = self.catalog.owners(entity).values()
        visible = {
            name: None for owner in owners for name, p in owner.items() if not p.hidden
        }
        message = f"no {entity.kind} has a property `{key.name}`"
        advice = self.did_you_mean(key.name, visible)
        if entity.names:
            message = f"{listing(sorted(entity.names))} has no property `{key.name}`"
        advice = advice or f"It has: {listing(visible) or 'no properties'}."
        self.report("unknown-property", key, message, advice)

    def reveal_all(self, at: tree.Node, value: Type) -> None:
        """Check an expression that reaches properties of `value` without naming them."""
        self.parameters.allow_any_field(value)
        if self.catalog and (hidden := self.catalog.hidden(value)):
            message = f"`{self.source(at)}` can reach the hidden property {hidden}"
            advice = "Name the properties, as in n {.a, .b}, or return the whole node."
            self.report("hidden-property", at, message, advice)

    def compare(
        self, left: tree.Expression, right: tree.Expression, relation: Relation
    ) -> None:
        """Check two expressions, already inferred, that are compared with each other."""
        a, b = self.types[left], self.types[right]
        if self.mismatched(a, b):
            # The side that is not a property is the one to change.
            at, value, other = (
                (left, a, b)
                if b.source and not b.origin and (not a.source or a.origin)
                else (right, b, a)
            )
            message = (
                f"`{self.source(left)}` is {article(a)} and `{self.source(right)}` is"
                f" {article(b)}, so they never compare"
            )
            self.report(
                "type-mismatch", at, message, conversion(value, frozenset({other.kind}))
            )
            return
        self.meet(left, b, relation, right)
        self.meet(right, a, relation, left)

    def mismatched(self, a: Type, b: Type) -> bool:
        """Unlike values are valid to compare, so only report what is surely a slip."""
        if comparable(a, b):
            return False
        dated = "string" in (a.kind, b.kind) and not TEMPORALS.isdisjoint(
            {a.kind, b.kind}
        )
        return bool(
            dated or a.source or b.source or a.origin or b.origin or a.names or b.names
        )

    def meet(
        self,
        at: tree.Expression,
        other: Type,
        relation: Relation,
        beside: tree.Expression | None = None,
    ) -> None:
        """Check and infer `at` by the value, of type `other`, that it meets."""
        if relation == "equal" or relation in WRITTEN:
            self._check_enum(at, other)
        if isinstance(beside, tree.Literal) and relation == "equal" and other.known:
            literal = replace(other, source=Property(other.kind, enum=(beside.value,)))
            self.hint(at, literal, relation="literal")
        else:
            whole = relation in WRITTEN and other.kind == INTEGER.kind
            self.hint(at, other, WHOLE if whole else None, relation)
        if beside and other.kind == "string" and _changes_case(at):
            self.hint(_unwrapped(at), self.types[_unwrapped(beside)], family("string"))

    def _check_enum(self, at: tree.Expression, other: Type) -> None:
        if isinstance(at, tree.ListOf) and other.element:
            for item in at.items:
                self._check_enum(item, other.element)
        enum = other.source.enum if other.source and not other.element else ()
        if not enum or other.kind in TEMPORALS:
            return
        value = self.types[at]
        if isinstance(at, tree.Literal) and at.value is not None:
            values: tuple[object, ...] = (at.value,)
        elif (
            value.origin and value.source and not other.origin and not self.alternative
        ):
            values = value.source.enum
        else:
            return
        for stray in [each for each in values if each not in enum][:1]:
            near = self.did_you_mean(str(stray), map(str, enum))
            message = f"{repr(stray)[:60]} is not one of {listing(map(repr, enum))}"
            self.report("not-in-enum", at, message, near or "Use one of those values.")

    def assign(
        self, entity: Type, key: tree.Name, value: tree.Expression, relation: Relation
    ) -> None:
        """Check `key: value` in a pattern, or `SET entity.key = value`."""
        stored, given = self.property_type(entity.not_null(), key), self.infer(value)
        truncated = relation in WRITTEN and (stored.kind, given.kind) == (
            "integer",
            "float",
        )
        if truncated or not comparable(stored, given):
            message = f"`{key.name}` holds {article(stored)}, but `{self.source(value)}` is {article(given)}"
            self.report(
                "type-mismatch",
                value,
                message,
                conversion(given, frozenset({stored.kind})),
            )
        else:
            self.meet(value, stored, relation)


def _changes_case(expression: tree.Expression) -> bool:
    return (
        isinstance(expression, tree.Call)
        and expression.function.name.lower() in _CASE_FUNCTIONS
    )


def _unwrapped(expression: tree.Expression) -> tree.Expression:
    """`x` of `toLower(x)` and the like, which is about the same thing."""
    while (
        isinstance(expression, tree.Call)
        and expression.arguments
        and expression.function.name.lower() in (*_CASE_FUNCTIONS, "coalesce")
    ):
        expression = expression.arguments[0]
    return expression
