"""The part of a graph that `temporal` describes, as the fact statements need it."""

from dataclasses import dataclass
from functools import cached_property

from kggen.manifest.graph import Graph, Label, RelationshipType
from kggen.manifest.model import Predicate, Temporal
from kggen.manifest.temporal_rules import fact_types
from kggen.tools.tool import Context

# Never written. Neo4j refuses a second full-text index on the same properties, and this
# one must exist under its own name and analyzer beside any that serves text search.
_INDEX_MARK = "_kggen_names"


@dataclass(frozen=True)
class Named:
    """How the nodes of a label are called in a fact."""

    label: Label
    parts: tuple[str, ...]
    """The properties that make up the name."""
    aliases: str | None = None

    @property
    def name(self) -> str:
        return self.parts[0]

    @property
    def has_text_name(self) -> bool:
        return [self.label.visible[part].type for part in self.parts] == ["string"]

    @property
    def tag_parts(self) -> tuple[str, ...]:
        """What tells two nodes of one name apart; their ids do if there is no key."""
        return tuple(key for key in _scalar_key(self.label) if key not in self.parts)

    @property
    def searched(self) -> tuple[str, ...]:
        return (self.name, *filter(None, [self.aliases]), _INDEX_MARK)

    @property
    def index(self) -> str:
        return "_".join([self.label.name, *self.searched[:-1], "any_case"])


def _scalar_key(label: Label) -> tuple[str, ...]:
    return tuple(n for n in label.key if not label.visible[n].type.startswith("list"))


@dataclass(frozen=True)
class FactGraph:
    graph: Graph
    temporal: Temporal
    types: tuple[RelationshipType, ...]
    predicates: dict[str, Predicate]
    """Empty where any stored predicate is valid."""

    @cached_property
    def entities(self) -> list[Named]:
        return [self._named(self.graph.labels[e.label]) for e in self.temporal.entity]

    @cached_property
    def ends(self) -> list[Named]:
        """Every label that needs a name. The first that a node carries decides."""
        labels = [label for pairs in self.by_pairs for p in pairs for label in p]
        labels += [entity.label for entity in self.temporal.entity]
        entities = {entity.label for entity in self.temporal.entity}
        ordered = self.graph.most_specific_first(labels)
        ordered.sort(key=lambda label: entities.isdisjoint(label.lineage))
        return list(map(self._named, ordered))

    def ends_at(self, side: int) -> list[Named]:
        """Those of `ends` that a fact's subject (0) or object (1) may carry."""
        names = {pair[side] for pairs in self.by_pairs for pair in pairs}
        return [end for end in self.ends if any(map(end.label.overlaps, names))]

    @cached_property
    def subjects(self) -> list[Named]:
        """The entities, and the other labels with a name that facts start from."""
        entities = {entity.label for entity in self.temporal.entity}
        sources = dict.fromkeys(s for pairs in self.by_pairs for s, _ in pairs)
        others = [
            self._named(label)
            for label in map(self.graph.labels.__getitem__, sources)
            if entities.isdisjoint(label.lineage)
        ]
        return self.entities + [named for named in others if named.has_text_name]

    @cached_property
    def by_pairs(self) -> dict[tuple[tuple[str, str], ...], list[str]]:
        """The types that join the same labels, which one test then serves."""
        groups: dict[tuple[tuple[str, str], ...], list[str]] = {}
        for relationship in self.types:
            groups.setdefault(relationship.pairs, []).append(relationship.name)
        return groups

    def declaring(self, name: str) -> list[str]:
        return [r.name for r in self.types if name in r.visible]

    def types_of(self, name: str | None) -> set[str]:
        return {r.visible[name].type for r in self.types if name and name in r.visible}

    def _named(self, label: Label) -> Named:
        by_label = {entity.label: entity for entity in self.temporal.entity}
        for name in reversed(label.lineage):
            if entity := by_label.get(name):
                return Named(label, (entity.name,), entity.aliases)
        texts = [name for name, p in label.visible.items() if p.type == "string"]
        usual = [name for name in ("name", "title") if name in texts]
        return Named(label, tuple(usual[:1] or _scalar_key(label) or texts[:1]))


def fact_graph(context: Context) -> FactGraph:
    manifest, graph = context.manifest, context.graph
    temporal = manifest.temporal or Temporal()
    types = tuple(graph.relationships[name] for name in fact_types(manifest))
    if temporal.predicate is None:
        predicates = {
            r.name: Predicate(
                description=r.description,
                aliases=manifest.relationships[r.name].aliases,
            )
            for r in types
        }
    else:
        declared = types and types[0].visible.get(temporal.predicate.property)
        members = (declared.enum or []) if declared else []
        predicates = temporal.predicates or {str(m): Predicate() for m in members}
    return FactGraph(graph, temporal, types, predicates)
