"""The parts of a pattern, and the rules on its form that the grammar does not hold."""

from collections.abc import Iterator
from itertools import pairwise

from . import tree

Hop = tuple[tree.NodePattern, tree.RelationshipPattern, tree.NodePattern]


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


def is_starred(element: tree.Element) -> bool:
    """`-[r*]->`, whose variable is a list everywhere."""
    return (
        isinstance(element, tree.RelationshipPattern)
        and element.fewest is not None
        and not element.quantified
    )


def faults(path: tree.Path, repeated: bool) -> Iterator[tuple[tree.Node, str, str]]:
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
    for link in filter(is_starred, links):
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
    if any(getattr(part, "quantified", False) for part in path.parts):
        for link in filter(is_starred, links):
            yield link, "one path cannot have both `*` in brackets and a quantifier", "Write it as -[...]->{1,}."
    if path.shortest:
        if len(links) != 1:
            yield path, "a shortest path takes exactly one relationship pattern", "Use SHORTEST 1 before the pattern."
        elif (links[0].fewest or 0) > 1 or links[0].properties or links[0].quantified:
            yield links[
                0
            ], "a shortest path allows no properties, quantifier or least length above 1", "Use SHORTEST 1 before the pattern."
