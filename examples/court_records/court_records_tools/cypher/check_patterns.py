"""Checks of graph patterns: their variables, labels and properties."""

from . import tree
from .check_hops import HopChecker
from .parameters import Relation
from .patterns import faults, hops_in, is_starred, kind_of, paths_in
from .types import INTEGER, WHOLE, Type, list_of
from .wording import article

# The elements of a pattern, each with whether it is inside a quantified group.
Elements = list[tuple[tree.Element, bool]]


class PatternChecker(HopChecker):
    def match(self, paths: list[tree.Path], where: tree.Expression | None) -> None:
        inner = [each for path in paths for each in paths_in(path)]
        elements: Elements = [
            (
                part,
                repeated
                or (isinstance(part, tree.RelationshipPattern) and part.quantified),
            )
            for path, repeated in inner
            for part in path.parts
            if isinstance(part, tree.Element)
        ]
        elements.sort(key=lambda pair: pair[0].start)
        for path, repeated in inner:
            for at, message, advice in faults(path, repeated):
                self.report("invalid-pattern", at, message, advice)
        self._check_repeated_variables(elements)
        for element, _ in elements:
            self.bind_element(element)
        for path, _ in inner:
            if path.variable:
                self.declare(path.variable, Type("path"))
        self.learn_from(where)
        self.check_hops([hop for path, _ in inner for hop in hops_in(path)])
        # Inside its quantifier a variable is one element; outside it is a list of them.
        self._check_predicates(inner, elements, repeated=True)
        lists = {e.variable.name for e, repeated in elements if repeated and e.variable}
        lists |= {p.variable.name for p, repeated in inner if repeated and p.variable}
        for name in lists:
            self.refine(name, list_of(self.scope[name].type))
        self._check_predicates(inner, elements, repeated=False)
        with self.within(aggregates=None):
            self.condition(where)

    def bind_element(self, element: tree.Element, created: bool = False) -> None:
        kind, variable = kind_of(element), element.variable
        value = Type(kind, names=self.label_names(element.labels, kind))
        self.elements[element] = value
        if not variable:
            return
        many = is_starred(element)
        if variable.name not in self.scope:
            self.bind(variable, list_of(value) if many else value, created)
            return
        before = self.lookup(variable)
        each = before.element if many and before.element else before
        if not before.fits(frozenset({"list" if many else kind})) or not each.fits(
            frozenset({kind})
        ):
            found = article(before) if before.known else "a property"
            wanted = f"a list of {kind}s" if many else f"a {kind}"
            message = f"`{variable.name}` is {found}, and cannot also be {wanted}"
            self.report("type-mismatch", variable, message, "Use another name.")
        elif not many:
            names = self.both(before.names, value.names, kind)
            self.refine(variable.name, Type(kind, names=names))

    def check_properties(self, element: tree.Element, relation: Relation) -> None:
        properties = element.properties
        if isinstance(properties, tree.MapOf):
            entity = self.type_of_element(element)
            for entry in properties.entries:
                self.assign(entity, entry.key, entry.value, relation)
        elif properties:
            self.infer(properties)
            message = "a pattern that is matched cannot take its properties from one parameter"
            advice = f"Name each one, as in {{id: {self.source(properties)}.id}}."
            self.report("invalid-pattern", properties, message, advice)

    def _check_predicates(
        self, paths: list[tuple[tree.Path, bool]], elements: Elements, repeated: bool
    ) -> None:
        with self.within(aggregates=None):
            for element, inside in elements:
                if inside == repeated:
                    self.check_properties(element, "equal")
                    self.condition(element.where)
            for path, inside in paths:
                if path.count and not repeated:
                    self.expect(path.count, WHOLE, INTEGER, "a number of paths")
                for part in path.parts:
                    if (
                        isinstance(part, tree.Group)
                        and (inside or part.quantified) == repeated
                    ):
                        self.condition(part.where)

    def _check_repeated_variables(self, elements: Elements) -> None:
        single = {
            e.variable.name for e, repeated in elements if e.variable and not repeated
        }
        for element, repeated in elements:
            variable = element.variable
            if (
                repeated
                and variable
                and (variable.name in single or variable.name in self.scope)
            ):
                advice = "A variable under a quantifier is a list, so it needs a name of its own."
                self.already_declared(variable, advice)
