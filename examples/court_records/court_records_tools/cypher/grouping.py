"""Finds what an expression reads that its clause's grouping has not kept."""

from collections.abc import Callable, Iterable, Iterator

from . import tree

_OFFSETS = ("start", "end", "order_end")


class Shapes:
    """Numbers expressions so that two that are written alike get the same number."""

    def __init__(self) -> None:
        self._numbers: dict[object, int] = {}
        self._known: dict[tree.Node, list[int]] = {}

    def of(self, node: tree.Node) -> int:
        return self.prefixes(node)[-1]

    def prefixes(self, node: tree.Node) -> list[int]:
        """For `a + b + c`, the numbers of `a`, `a + b` and the whole."""
        pending, unknown = [node], []
        while pending:
            part = pending.pop()
            if part not in self._known:
                unknown.append(part)
                pending += part.children()
        for part in reversed(unknown):
            self._known[part] = self._measure(part)
        return self._known[node]

    def _measure(self, node: tree.Node) -> list[int]:
        children = [self._known[child][-1] for child in node.children()]
        if isinstance(node, tree.Chain):
            numbers = children[:1]
            for operator, operand in zip(node.operators, children[1:], strict=True):
                numbers.append(self._number(numbers[-1], operator, operand))
            return numbers
        if isinstance(node, tree.Call):
            return [
                self._number(node.function.name.lower(), node.distinct, *children[1:])
            ]
        details = (
            repr(value)
            for name, value in vars(node).items()
            if name not in _OFFSETS and not isinstance(value, tree.Node | list)
        )
        return [self._number(type(node), *details, *children)]

    def _number(self, *key: object) -> int:
        return self._numbers.setdefault(key, len(self._numbers))

    def uncovered(
        self,
        expression: tree.Expression,
        kept: set[int],
        wanted: Callable[[tree.Node], bool],
    ) -> Iterator[tree.Node]:
        """The outermost `wanted` parts of an expression that are not within a `kept` one."""
        pending: list[tree.Node] = [expression]
        while pending:
            node = pending.pop()
            prefixes = self._known.get(node) or self.prefixes(node)
            if prefixes[-1] in kept:
                continue
            if wanted(node):
                yield node
                continue
            covered = max(
                (n for n, shape in enumerate(prefixes, 1) if shape in kept), default=0
            )
            children: Iterable[tree.Node] = list(node.children())[covered:]
            if isinstance(node, tree.MapProjection):
                children = [node.subject, *node.entries]
            pending += children
