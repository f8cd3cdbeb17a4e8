"""Checks of graph patterns: their variables, labels, properties and directions."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise

from . import tree
from .catalog import Names
from .check_expressions import ExpressionChecker
from .check_state import article, listing
from .lexer import quote_name
from .parameters import Relation
from .types import INTEGER, Type, list_of

_UNKNOWN: Names = frozenset()
Hop = tuple[tree.NodePattern, tree.RelationshipPattern, tree.NodePattern]
# The elements of a pattern, each with whether it is inside a quantified group.
Elements = list[tuple[tree.Element, bool]]


def paths_in(
    path: tree.Path, repeated: bool = False
) -> Iterator[tuple[tree.Path, bool]]:
    yield path, repeated
    for part in path.parts:
        if isinstance(part, tree.Group):
            yield from paths_in(part.path, repeated or part.quantified)


def hops_in(path: tree.Path) -> Iterator[Hop]:
    for left, link, right in zip(
        path.parts, path.parts[1:], path.parts[2:], strict=False
    ):
        if isinstance(link, tree.RelationshipPattern):
            assert isinstance(right, tree.NodePattern)
            if isinstance(left, tree.NodePattern):
                yield left, link, right


def kind_of(element: tree.Element) -> str:
    return "node" if isinstance(element, tree.NodePattern) else "relationship"


def _is_legacy_list(element: tree.Element) -> bool:
    """`-[r*]->`, whose variable is a list everywhere."""
    return (
        isinstance(element, tree.RelationshipPattern)
        and element.fewest is not None
        and not element.quantified
    )


class PatternChecker(ExpressionChecker):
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
        self._check_shapes(paths, inner, elements)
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
        many = _is_legacy_list(element)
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

    def type_of_element(self, element: tree.Element) -> Type:
        if element.variable:
            value = self.scope[element.variable.name].type
            if value.kind == kind_of(element):
                return value
        return self.elements[element]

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
                    self.expect(
                        path.count, frozenset({"integer"}), INTEGER, "a number of paths"
                    )
                for part in path.parts:
                    if (
                        isinstance(part, tree.Group)
                        and (inside or part.quantified) == repeated
                    ):
                        self.condition(part.where)

    def check_hops(self, hops: list[Hop]) -> None:
        """Check each relationship against the schema, and infer the labels left out."""
        if not self.catalog:
            return
        ends = [element for hop in hops for element in hop]
        unlabelled = {
            element for element in ends if not self.type_of_element(element).names
        }
        sound = [hop for hop in hops if self._check_hop(hop, unlabelled)]
        # What was learnt late in the pattern can narrow what came early.
        for hop in reversed(sound[:-1] if unlabelled else []):
            self._check_hop(hop, unlabelled)

    def _check_hop(
        self, hop: Hop, unlabelled: set[tree.NodePattern | tree.RelationshipPattern]
    ) -> bool:
        assert self.catalog
        link = hop[1]
        if link.direction == "left":
            hop = hop[2], link, hop[0]
        types = [self.type_of_element(element) for element in hop]
        source, via, target = (
            t.names if self.catalog.knows(t) else _UNKNOWN for t in types
        )
        if (
            (types[1].names and not via)
            or link.fewest == 0
            or not (source or via or target)
        ):
            return False
        if link.fewest is not None:
            self._check_long_hop(link, source, via, target)
            return False
        found = self.catalog.reach(source, via, target, link.direction == "both")
        if found is None:
            self._report_hop(link, source, via, target)
            return False
        for element, value, names in zip(hop, types, found, strict=True):
            # A label that the schema lacks may have relationships that it lacks too.
            if element in unlabelled and all(map(self.catalog.knows, types)):
                self.elements[element] = value = replace(value, names=names)
                if (
                    element.variable
                    and self.scope[element.variable.name].type.kind == value.kind
                ):
                    self.refine(element.variable.name, value)
        return True

    def _check_long_hop(
        self, link: tree.RelationshipPattern, source: Names, via: Names, target: Names
    ) -> None:
        """Only a path that cannot start or end this way round, but can the other, is wrong."""
        assert self.catalog
        reach = self.catalog.reach

        def possible(a: Names, b: Names) -> bool:
            return bool(
                reach(a, via, _UNKNOWN, False) and reach(_UNKNOWN, via, b, False)
            )

        if (
            link.direction != "both"
            and not possible(source, target)
            and possible(target, source)
        ):
            self._report_hop(link, source, via, target, reverse=True)

    def _report_hop(
        self,
        link: tree.RelationshipPattern,
        source: Names,
        via: Names,
        target: Names,
        reverse: bool = False,
    ) -> None:
        assert self.catalog
        if self.saturated:
            return
        relationships = self.catalog.schema.relationships
        written = _drawn(source, via, target, link.direction == "both")
        if reverse or self.catalog.reach(target, via, source, False):
            advice = f"Reverse the arrow: the schema has {_drawn(target, via, source)}."
            self.report(
                "wrong-direction", link, f"{written} points the wrong way", advice
            )
            return
        between = self.catalog.reach(source, _UNKNOWN, target, True)
        pairs = (
            _drawn(frozenset({a}), frozenset({name}), frozenset({b}))
            for name in sorted(via)
            for a, b in relationships[name].pairs
        )
        advice = (
            f"The schema has {listing(pairs)}."
            if via
            else "No relationship joins them."
        )
        if between and source and target:
            advice += f" These labels are joined by {listing(sorted(between[1]))}."
        self.report("wrong-endpoints", link, f"the schema has no {written}", advice)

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

    def _check_shapes(
        self,
        paths: list[tree.Path],
        inner: list[tuple[tree.Path, bool]],
        elements: Elements,
    ) -> None:
        quantified = any(repeated for _, repeated in elements)
        for path, repeated in inner:
            for at, message, advice in _faults(path, repeated):
                self.report("invalid-pattern", at, message, advice)
        for path in paths:
            mixed = [
                part
                for part in path.parts
                if isinstance(part, tree.Element) and _is_legacy_list(part)
            ]
            if (
                quantified
                and mixed
                and any(getattr(part, "quantified", False) for part in path.parts)
            ):
                message = "one path cannot have both `*` in brackets and a quantifier"
                self.report(
                    "invalid-pattern", mixed[0], message, "Write it as -[...]->{1,}."
                )


def _drawn(source: Names, via: Names, target: Names, undirected: bool = False) -> str:
    a, link, b = (
        ":" + "|".join(map(quote_name, sorted(names)[:5])) if names else ""
        for names in (source, via, target)
    )
    return f"({a})-[{link}]-{'' if undirected else '>'}({b})"


def _faults(path: tree.Path, repeated: bool) -> Iterator[tuple[tree.Node, str, str]]:
    """The ways in which a path that parses is still not one that can be matched."""
    links = [part for part in path.parts if isinstance(part, tree.RelationshipPattern)]
    for before, part in pairwise(path.parts):
        if isinstance(before, tree.NodePattern) and isinstance(part, tree.NodePattern):
            yield part, "nothing joins this node to the one before", "Add a comma or a relationship."
        if isinstance(before, tree.Group) and isinstance(
            part, tree.RelationshipPattern
        ):
            yield part, "a relationship must start at a node", "Put () before it."
    for part in path.parts:
        if repeated and getattr(part, "quantified", False):
            yield part, "quantifiers cannot be nested", "Keep one of them."
    if (
        repeated
        and len(path.parts) == 1
        and isinstance(path.parts[0], tree.NodePattern)
    ):
        yield path, "a quantified pattern needs a relationship", "Add one, or remove the quantifier."
    for link in filter(_is_legacy_list, links):
        operators = (
            {
                node.operator
                for node in link.labels.walk()
                if isinstance(node, tree.Labels)
            }
            if link.labels
            else set()
        )
        if link.where or repeated or not operators.isdisjoint("!&%"):
            yield link, "`*` in brackets allows only a list of types and properties", "Use a quantifier: -[...]->{1,}."
    if path.shortest:
        if len(links) != 1:
            yield path, "a shortest path takes exactly one relationship pattern", "Use SHORTEST 1 before the pattern."
        elif (links[0].fewest or 0) > 1 or links[0].properties or links[0].quantified:
            yield links[
                0
            ], "a shortest path allows no properties, quantifier or least length above 1", "Use SHORTEST 1 before the pattern."
