"""Questions about a schema: which labels a node can have, and what joins them."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import replace
from functools import cached_property, lru_cache

from .schema import Property, Schema
from .types import Type, join_all, type_of

Names = frozenset[str]
_REMEMBERED = 4096


class Catalog:
    """An empty set of names means "unknown", and so stands for all of them."""

    def __init__(self, schema: Schema) -> None:
        self.schema = schema
        self._families: dict[str, set[str]] = defaultdict(set)
        for name, label in schema.labels.items():
            for carried in (name, *label.ancestors):
                self._families[carried].add(name)
        self.reach = lru_cache(_REMEMBERED)(self._reach)
        self.property_type = lru_cache(_REMEMBERED)(self._property_type)

    @cached_property
    def all_labels(self) -> Names:
        return frozenset(self.schema.labels)

    @cached_property
    def all_types(self) -> Names:
        return frozenset(self.schema.relationships)

    def family(self, labels: Iterable[str]) -> Names:
        """These labels and all that extend them."""
        families = (self._families.get(name, (name,)) for name in labels)
        return frozenset[str]().union(*families)

    def roots(self, labels: Names) -> Names:
        """Without the labels that extend another among them."""
        known = self.schema.labels
        return frozenset(
            name
            for name in labels
            if name not in known or labels.isdisjoint(known[name].ancestors)
        )

    def both(self, a: Names, b: Names) -> Names:
        """The labels of a node that is an `a` and a `b`.

        The graph may give a node two labels that the schema does not relate. It then has
        the properties and relationships of each.
        """
        if not a or not b:
            return a or b
        return self.roots(self.family(a) & self.family(b)) or a | b

    def knows(self, entity: Type) -> bool:
        known = self.all_labels if entity.kind == "node" else self.all_types
        return entity.names <= known

    def owners(self, entity: Type) -> dict[str, Mapping[str, Property]]:
        """The properties of each label or type that `entity` can have."""
        if entity.kind == "node":
            labels = self.schema.labels
            names = self.family(entity.names) or self.all_labels
            return {n: labels[n].properties for n in sorted(names) if n in labels}
        types = self.schema.relationships
        names = entity.names or self.all_types
        return {n: types[n].properties for n in sorted(names) if n in types}

    def _property_type(self, entity: Type, name: str) -> Type | None:
        owners = self.owners(entity).values()
        found = [type_of(owner[name]) for owner in owners if name in owner]
        if not found:
            return None
        value = join_all(found).or_null(len(found) < len(owners) or not entity.names)
        return replace(value, source=value.source or Property(str(value)))

    @cached_property
    def _hidden(self) -> dict[str, dict[str, str]]:
        return {
            kind: {
                owner: name
                for owner, properties in self.owners(Type(kind)).items()
                for name, stored in properties.items()
                if stored.hidden
            }
            for kind in ("node", "relationship")
        }

    def hidden(self, value: Type) -> str | None:
        """A hidden property that `value` may have, as `Label.name`."""
        kinds = self._hidden if value.kind == "any" and value.opaque else [value.kind]
        names = self.family(value.names) if value.kind == "node" else value.names
        for kind in kinds:
            for owner, name in self._hidden.get(kind, {}).items():
                if owner in names or not names or not self.knows(value):
                    return f"{owner}.{name}"
        return None

    @cached_property
    def _links(self) -> dict[str, list[tuple[Names, Names]]]:
        return {
            name: [(self.family([a]), self.family([b])) for a, b in relationship.pairs]
            for name, relationship in self.schema.relationships.items()
        }

    def _reach(
        self, sources: Names, types: Names, targets: Names, either_way: bool
    ) -> tuple[Names, Names, Names] | None:
        """Those of the sources, types and targets that make a hop, or None if none do."""
        starts = self.family(sources) or self.all_labels
        ends = self.family(targets) or self.all_labels
        found: tuple[set[str], set[str], set[str]] = set(), set(), set()
        for name in types or self.all_types:
            links = self._links[name]
            for a, b in links + [(b, a) for a, b in links if either_way]:
                if not a.isdisjoint(starts) and not b.isdisjoint(ends):
                    found[0].update(a & starts)
                    found[1].add(name)
                    found[2].update(b & ends)
        left, via, right = map(frozenset, found)
        return (self.roots(left), via, self.roots(right)) if via else None


_last: Catalog | None = None


def catalog_of(schema: Schema) -> Catalog:
    """Statements are checked in runs against one schema, so its indexes are kept."""
    global _last
    catalog = _last
    if catalog is None or catalog.schema is not schema:
        catalog = _last = Catalog(schema)
    return catalog
