"""The vectors that name their source with `embeds`."""

from collections.abc import Iterable

from kggen.manifest.graph import Graph, Label
from kggen.runtime.tools.current_vectors import Embedding


def declared_by(graph: Graph, names: Iterable[str]) -> tuple[Embedding, ...]:
    """Those that these labels declare themselves, and do not inherit."""
    found = []
    for label in (graph.labels[name] for name in names):
        parents = [graph.labels[name].properties for name in label.lineage[-2:-1]]
        found += [
            Embedding(label.name, name, p.embeds, p.dimensions or 0)
            for name, p in label.properties.items()
            if p.embeds and not any(name in inherited for inherited in parents)
        ]
    return tuple(found)


def on_create(graph: Graph, label: Label) -> tuple[Embedding, ...]:
    return _written_through(label, declared_by(graph, label.lineage))


def on_update(graph: Graph, label: Label) -> tuple[Embedding, ...]:
    """The node may turn out to have a label that extends this one."""
    family = (*label.lineage, *label.descendants)
    return _written_through(label, declared_by(graph, family))


def _written_through(label: Label, found: Iterable[Embedding]) -> tuple[Embedding, ...]:
    return tuple(each for each in found if each.source in label.visible)


def vector_lengths(graph: Graph) -> dict[str, tuple[int, ...]]:
    """The dimensions of every vector property, by its name."""
    lengths: dict[str, set[int]] = {}
    for owners in (graph.labels, graph.relationships):
        for owner in owners.values():
            for name, declared in owner.properties.items():
                if declared.dimensions:
                    lengths.setdefault(name, set()).add(declared.dimensions)
    return {name: tuple(sorted(found)) for name, found in lengths.items()}
