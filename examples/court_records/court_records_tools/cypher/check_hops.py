"""Checks of each relationship's direction and ends against the schema."""

from dataclasses import replace

from . import tree
from .catalog import Names
from .check_expressions import ExpressionChecker
from .patterns import Hop, kind_of
from .types import Type
from .wording import listing

_UNKNOWN: Names = frozenset()


class HopChecker(ExpressionChecker):
    def type_of_element(self, element: tree.Element) -> Type:
        if element.variable:
            value = self.scope[element.variable.name].type
            if value.kind == kind_of(element):
                return value
        return self.elements[element]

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


def _drawn(source: Names, via: Names, target: Names, undirected: bool = False) -> str:
    a, link, b = (
        ":" + "|".join(sorted(names)[:5]) if names else ""
        for names in (source, via, target)
    )
    return f"({a})-[{link}]-{'' if undirected else '>'}({b})"
