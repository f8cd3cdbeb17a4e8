"""The properties that a statement ties to parameters which the program gives."""

from collections.abc import Collection, Iterator, Sequence

from . import tree

# By variable, then property: whether the statement also sets it from the parameter.
Pinned = dict[str, dict[str, bool]]


def pinned_properties(nodes: Sequence[tree.Node], bound: Collection[str]) -> Pinned:
    pinned: Pinned = {}
    for node in nodes if bound else ():
        for subject, key, value in _ties(node):
            if isinstance(subject, tree.Variable) and any(
                isinstance(part, tree.Parameter) and part.name in bound
                for part in value.walk()
            ):
                keys = pinned.setdefault(subject.name, {})
                keys[key] = keys.get(key, False) or isinstance(node, tree.Change)
    items = (node for node in nodes if pinned and isinstance(node, tree.Item))
    for item in sorted(items, key=lambda item: item.start):
        if item.alias and isinstance(item.expression, tree.Variable):
            earlier = pinned.get(item.expression.name, {})
            pinned[item.alias.name] = earlier | pinned.get(item.alias.name, {})
    return pinned


def _ties(node: tree.Node) -> Iterator[tuple[tree.Node | None, str, tree.Node]]:
    """Each `subject.key` that `node` compares with a value, or sets to one."""
    if isinstance(node, tree.Element) and isinstance(node.properties, tree.MapOf):
        for entry in node.properties.entries:
            yield node.variable, entry.key.name, entry.value
    elif isinstance(node, tree.Change):
        if isinstance(node.target, tree.Access) and node.value:
            yield node.target.subject, node.target.key.name, node.value
    elif isinstance(node, tree.Chain) and node.operators in (["="], ["IN"]):
        for side, other in (node.operands, node.operands[::-1]):
            if isinstance(side, tree.Access):
                yield side.subject, side.key.name, other
