"""Which labels a relationship's ends have, and the nodes that a caller names there."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from ..catalog import Call
from ..errors import invalid, listed, same_name
from ..tables import NodeTable, RelationshipTable


class Ends(NamedTuple):
    pair: tuple[str, str]
    """As it is declared."""
    source: NodeTable
    """That label, or one that extends it."""
    target: NodeTable


def choose_ends(
    call: Call, relationship: RelationshipTable, arguments: Any, items: Sequence[Any]
) -> Ends:
    labelled = [
        Ends(pair, source, target)
        for pair in relationship.pairs
        if (source := _narrowed(call, pair[0], arguments.source_label))
        if (target := _narrowed(call, pair[1], arguments.target_label))
    ]
    pairs = listed(f"{source} to {target}" for source, target in relationship.pairs)
    if not labelled:
        raise invalid(
            "source_label, target_label", f"{relationship.name} goes only from {pairs}."
        )
    sources = {key for item in items for key in item.source_match}
    targets = {key for item in items for key in item.target_match}
    fitting = [
        e for e in labelled if _has(e.source, sources) and _has(e.target, targets)
    ]
    if not fitting and any(
        _has(e.source, targets) and _has(e.target, sources) for e in labelled
    ):
        problem = f"these look swapped: {relationship.name} goes from {pairs}."
        raise invalid("source_match, target_match", problem)
    options = fitting or labelled
    for ends in options:
        if all(_covers(ends, other) for other in options):
            return ends
    raise invalid(
        "source_label, target_label",
        f"needed, since {relationship.name} goes from {pairs}.",
    )


def _narrowed(call: Call, declared: str, given: str | None) -> NodeTable | None:
    """The label to look in, if the given one fits the declared one."""
    table = call.catalog.node(declared)
    if given in (None, declared, *table.ancestors):
        return table
    return call.catalog.node(given) if given and given in table.descendants else None


def _has(table: NodeTable, names: set[str]) -> bool:
    return all(same_name(name, table.columns) for name in names)


def _covers(ends: Ends, other: Ends) -> bool:
    return all(
        inner.name in (outer.name, *outer.descendants)
        for outer, inner in ((ends.source, other.source), (ends.target, other.target))
    )
