"""The manifest's graph with inheritance worked out: what tools are generated from."""

from dataclasses import dataclass
from functools import cached_property
from typing import Literal

from kggen.manifest.model import Manifest, Property
from kggen.manifest.rules import ancestors_of


def _visible(properties: dict[str, Property]) -> dict[str, Property]:
    return {n: p for n, p in properties.items() if not p.hidden and p.type != "vector"}


@dataclass(frozen=True)
class Unique:
    """Properties whose values no two nodes of `label` share."""

    label: str
    properties: tuple[str, ...]


@dataclass(frozen=True)
class Label:
    name: str
    description: str | None
    lineage: tuple[str, ...]
    """Every label that such a node carries: the root first, this one last."""
    descendants: tuple[str, ...]
    key: tuple[str, ...]
    properties: dict[str, Property]
    """With the inherited ones; those of the key are marked required."""
    uniques: tuple[Unique, ...]

    @cached_property
    def visible(self) -> dict[str, Property]:
        return _visible(self.properties)

    @cached_property
    def indexed(self) -> tuple[str, ...]:
        """Visible properties with an index of their own, the most selective first."""
        unique = [u.properties[0] for u in self.uniques if len(u.properties) == 1]
        others = [name for name, declared in self.visible.items() if declared.index]
        return tuple(
            name for name in dict.fromkeys(unique + others) if name in self.visible
        )

    def overlaps(self, other: str) -> bool:
        """Whether a node with this label may carry `other` by inheritance."""
        return other in self.lineage or other in self.descendants


@dataclass(frozen=True)
class RelationshipType:
    name: str
    description: str | None
    pairs: tuple[tuple[str, str], ...]
    properties: dict[str, Property]

    @cached_property
    def visible(self) -> dict[str, Property]:
        return _visible(self.properties)


@dataclass(frozen=True)
class Hop:
    """One way to leave a label: a relationship type in one direction."""

    relationship: RelationshipType
    direction: Literal["out", "in"]
    ends: tuple[tuple[str, str], ...]
    """The declared (near, far) labels."""


class Graph:
    def __init__(self, manifest: Manifest) -> None:
        lineages = {
            name: (*reversed(ancestors_of(name, manifest)), name)
            for name in manifest.nodes
        }
        descendants: dict[str, list[str]] = {name: [] for name in lineages}
        for name, lineage in lineages.items():
            for ancestor in lineage[:-1]:
                descendants[ancestor].append(name)
        self.labels = {
            name: _label(lineage, descendants[name], manifest)
            for name, lineage in lineages.items()
        }
        self.relationships = {
            name: RelationshipType(name, r.description, tuple(r.pairs), r.properties)
            for name, r in manifest.relationships.items()
        }

    @cached_property
    def hops(self) -> dict[str, list[Hop]]:
        """By label, counting the relationships of its ancestors and descendants."""
        hops: dict[str, list[Hop]] = {name: [] for name in self.labels}
        for relationship in self.relationships.values():
            flipped = tuple((target, source) for source, target in relationship.pairs)
            self._add_hops(hops, relationship, "out", relationship.pairs)
            self._add_hops(hops, relationship, "in", flipped)
        return hops

    def _add_hops(
        self,
        hops: dict[str, list[Hop]],
        relationship: RelationshipType,
        direction: Literal["out", "in"],
        pairs: tuple[tuple[str, str], ...],
    ) -> None:
        ends: dict[str, list[tuple[str, str]]] = {}
        for near, far in pairs:
            for name in (*self.labels[near].lineage, *self.labels[near].descendants):
                ends.setdefault(name, []).append((near, far))
        for name, found in ends.items():
            hops[name].append(Hop(relationship, direction, tuple(found)))

    def most_specific_first(self, names: list[str]) -> list[Label]:
        """These labels and their descendants, each before the ones that it extends."""
        family = [n for name in names for n in (name, *self.labels[name].descendants)]
        labels = [self.labels[name] for name in dict.fromkeys(family)]
        return sorted(labels, key=lambda label: -len(label.lineage))


def _label(
    lineage: tuple[str, ...], descendants: list[str], manifest: Manifest
) -> Label:
    key: tuple[str, ...] = ()
    properties: dict[str, Property] = {}
    uniques: list[Unique] = []
    for name in lineage:
        node = manifest.nodes[name]
        properties |= node.properties
        if node.key:
            key = tuple(node.key)
            uniques.insert(0, Unique(name, key))
        uniques += [Unique(name, (n,)) for n, p in node.properties.items() if p.unique]
    for name in key:
        properties[name] = properties[name].model_copy(update={"required": True})
    return Label(
        name=lineage[-1],
        description=manifest.nodes[lineage[-1]].description,
        lineage=lineage,
        descendants=tuple(descendants),
        key=key,
        properties=properties,
        uniques=tuple(dict.fromkeys(uniques)),
    )
