"""The nodes and steps of a `query_graph` call, held to the schema."""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from ..catalog import Catalog
from ..errors import ToolError, choose, invalid, listed
from ..tables import NodeTable, PropertyTable, RelationshipTable
from .access import Access, best_access
from .filters import Condition, conditions

NODES = ("n0", "n1", "n2", "n3")
RELATIONSHIPS = ("r1", "r2", "r3")
VARIABLES = NODES + RELATIONSHIPS


class Node(NamedTuple):
    table: NodeTable
    access: Access
    optional: bool = False
    same_as: str | None = None


class Step(NamedTuple):
    variable: str
    table: RelationshipTable
    near: str
    far: str
    direction: str
    filters: list[Condition]
    pairs: list[tuple[str, str]]
    """The declared labels of its ends, if the nodes' own labels allow others too."""

    def reversed(self) -> "Step":
        direction = {"in": "out", "out": "in"}.get(self.direction, "both")
        return self._replace(near=self.far, far=self.near, direction=direction)


class Pattern(NamedTuple):
    nodes: dict[str, Node]
    steps: list[Step]

    def tables(self) -> dict[str, PropertyTable]:
        tables: dict[str, PropertyTable] = {v: n.table for v, n in self.nodes.items()}
        return tables | {step.variable: step.table for step in self.steps}

    def start(self) -> str:
        """The node that is quickest to find, wherever the caller put it."""
        required = (name for name, node in self.nodes.items() if not node.optional)
        return min(required, key=lambda name: _cost(self.nodes[name]))

    def walk(self, start: str) -> Iterator[Step]:
        """Outwards from `start`. Optional steps come last, so that they drop no match."""
        waiting = [step for step in self.steps if not self.nodes[step.far].optional]
        reached = {start}
        while waiting:
            step = next(s for s in waiting if s.near in reached or s.far in reached)
            waiting.remove(step)
            yield step if step.near in reached else step.reversed()
            reached |= {step.near, step.far}
        yield from (step for step in self.steps if self.nodes[step.far].optional)

    def unrepeated(self) -> str | None:
        """A variable that stands for something else in every match, if there is one."""
        if not self.steps:
            return "n0"
        first, *rest = self.steps
        repeats = rest or first.direction == "both" or self.nodes[first.far].optional
        return None if repeats else first.variable


def _cost(node: Node) -> tuple[int, int]:
    kind, name, params = node.access
    if kind == "values":
        is_unique = any(properties == (name,) for _, properties in node.table.unique)
        return 0 if is_unique else 1, len(params["values"])
    return {"key": 0, "range": 2, "scan": 3}[kind], -bool(params["filters"])


def read_pattern(catalog: Catalog, arguments: Any) -> Pattern:
    table = catalog.node(arguments.label)
    first = best_access(table, conditions(table, arguments.filters, "filters"))
    pattern = Pattern({"n0": Node(table, first)}, [])
    # A graph without relationships has no such argument.
    for index, given in enumerate(getattr(arguments, "steps", None) or ()):
        _add_step(catalog, pattern, given, index)
    return pattern


def _add_step(catalog: Catalog, pattern: Pattern, given: Any, index: int) -> None:
    at, nodes = f"steps[{index}]", pattern.nodes
    earlier = "a node before this step"
    near = choose(given.from_ or NODES[index], nodes, f"{at}.from", earlier)
    same_as = given.same_as and choose(given.same_as, nodes, f"{at}.same_as", earlier)
    table, relationship = catalog.node(given.label), given.relationship
    if same_as and not _overlaps(table, other := nodes[same_as].table.name):
        raise invalid(f"{at}.same_as", f"{same_as} is a {other}, not a {table.name}.")
    through = catalog.relationship(relationship)
    direction, pairs = _fit(
        catalog, nodes[near].table, through, table, given.direction, at
    )
    own = conditions(through, given.relationship_filters, f"{at}.relationship_filters")
    access = best_access(table, conditions(table, given.filters, f"{at}.filters"))
    optional = given.optional or any(nodes[n].optional for n in (near, same_as) if n)
    far = NODES[index + 1]
    nodes[far] = Node(table, access, optional, same_as or None)
    pattern.steps.append(
        Step(RELATIONSHIPS[index], through, near, far, direction, own, pairs)
    )


def _implies(table: NodeTable, label: str) -> bool:
    return label == table.name or label in table.ancestors


def _overlaps(table: NodeTable, label: str) -> bool:
    return _implies(table, label) or label in table.descendants


def _fit(
    catalog: Catalog,
    near: NodeTable,
    through: RelationshipTable,
    far: NodeTable,
    direction: str | None,
    at: str,
) -> tuple[str, list[tuple[str, str]]]:
    """The direction of a step, and the pairs of labels that its matches must have."""
    ends = {"out": (near, far), "in": (far, near)}
    fitting = {
        way: [p for p in through.pairs if all(map(_overlaps, tables, p))]
        for way, tables in ends.items()
    }
    ways = [way for way, pairs in fitting.items() if pairs]
    if not ways:
        raise _ruled_out(catalog, near, through.name, far, at)
    drawn = {way: f"{_drawn(near.name, through.name, way)}({far.name})" for way in ways}
    if direction is None and len(ways) > 1:
        options = (f'"{way}" for {drawn[way]}' for way in ways)
        raise invalid(f"{at}.direction", f'needed. Use {", ".join(options)} or "both".')
    if direction in ends:
        if direction not in ways:
            problem = f'the schema has only {drawn[ways[0]]}. Use "{ways[0]}".'
            raise invalid(f"{at}.direction", problem)
        ways = [direction]
    is_implied = all(
        any(all(map(_implies, ends[way], pair)) for pair in fitting[way])
        for way in ways
    )
    pairs = [] if is_implied else [pair for way in ways for pair in fitting[way]]
    return ways[0] if len(ways) == 1 else "both", pairs


def _drawn(label: str, relationship: str, direction: str) -> str:
    arrow = f"-[:{relationship}]->" if direction == "out" else f"<-[:{relationship}]-"
    return f"({label}){arrow}"


def _hops(table: NodeTable) -> Sequence[tuple[str, str, str]]:
    """Each relationship type of a label, its direction, and a label at its other end."""
    return [
        (relationship, direction, label)
        for direction, types in (("out", table.outgoing), ("in", table.incoming))
        for relationship, labels in types.items()
        for label in labels
    ]


def _ruled_out(
    catalog: Catalog, near: NodeTable, relationship: str, far: NodeTable, at: str
) -> ToolError:
    def arrivals(table: NodeTable) -> list[str]:
        return [
            f"{_drawn(table.name, name, direction)}({far.name})"
            for name, direction, label in _hops(table)
            if _overlaps(far, label)
        ]

    def two_steps() -> list[str]:
        return [
            _drawn(near.name, name, direction) + rest
            for name, direction, label in _hops(near)
            for rest in arrivals(catalog.node(label))
        ]

    if ways := arrivals(near):
        advice = "These do"
    elif ways := two_steps():
        advice = "Take two steps"
    else:
        advice = f"Nothing does in two steps or fewer. {near.name} has"
        ways = [f"{_drawn('', *hop[:2])}({hop[2]})" for hop in _hops(near)]
    problem = f"{relationship} does not connect {near.name} and {far.name}."
    return invalid(
        at, f"{problem} {advice}: {listed(dict.fromkeys(ways), 300) or 'none'}."
    )
