"""A call of `query_graph` for the prompt, made from the user's own schema."""

from typing import Any

from kggen.manifest.graph import Graph, Label
from kggen.runtime.tools.filters import is_ordered


def example(graph: Graph) -> tuple[str, dict[str, Any]]:
    """What the call finds, and its arguments."""
    pairs = [
        (graph.labels[source], relationship.name, graph.labels[target])
        for relationship in graph.relationships.values()
        for source, target in relationship.pairs
    ]
    if not pairs:
        return _without_steps(next(iter(graph.labels.values())))
    near, relationship, far = min(
        pairs, key=lambda pair: (len(pair[0].key) != 1, pair[0].overlaps(pair[2].name))
    )
    step: dict[str, Any] = {
        "from": "n0",
        "relationship": relationship,
        "label": far.name,
        "direction": "out",
    }
    among = far.name
    if bounded := _numbers(far):
        least = far.visible[bounded[0]].minimum or 0
        step["filters"] = [{"property": bounded[0], "op": "gt", "value": least}]
        among += f" ({bounded[0]} above {least})"
    shown = f"n0.{near.key[0]}" if len(near.key) == 1 else "n0"
    return f"The 5 {near.name} nodes with {relationship} to the most {among} nodes", {
        "label": near.name,
        "steps": [step],
        "select": [shown, "count(n1)"],
        "order_by": "count(n1) DESC",
        "limit": 5,
    }


def _numbers(label: Label) -> list[str]:
    return [name for name, p in label.visible.items() if p.type == "integer"]


def _without_steps(label: Label) -> tuple[str, dict[str, Any]]:
    groups = [
        name
        for name, declared in label.visible.items()
        if name not in label.key and is_ordered(declared.type)
    ][:1]
    select = [*(f"n0.{name}" for name in groups), "count(n0)"]
    about = f"The number of {label.name} nodes" + "".join(f" by {n}" for n in groups)
    return about, {"label": label.name, "select": select}
