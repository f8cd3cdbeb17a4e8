"""What a `temporal` section must get right about the graph that it describes."""

from collections.abc import Iterator, Mapping

from kggen.manifest.document import Document, Location
from kggen.manifest.fields import suggest
from kggen.manifest.model import Entity, Manifest, Property, Temporal
from kggen.manifest.rules import ancestors_of, check_name, check_reference
from kggen.runtime.tools.predicates import predicate_key

FACT_COLUMNS = ("subject", "predicate", "object", "valid_from", "valid_to")

_TIME_TYPES = ("date", "datetime", "local_datetime", "string", "any")
_AT = ("temporal",)


def check_temporal(manifest: Manifest, document: Document) -> None:
    """Report each fault, and take out of the section what later stages cannot use."""
    if manifest.temporal is not None:
        _Check(manifest.temporal, manifest, document).run()
    if any(d.severity == "error" for d in document.diagnostics):
        return  # which types are predicates may not be known
    has_one_type = manifest.temporal and manifest.temporal.predicate
    predicates = set() if has_one_type else set(fact_types(manifest))
    for name, relationship in manifest.relationships.items():
        if relationship.aliases and name not in predicates:
            document.report(
                ("relationships", name, "aliases"),
                "unused-key",
                f"{name} is not a predicate of `temporal`, so its aliases do nothing",
                "remove `aliases`",
                on_key=True,
                severity="warning",
            )


def fact_types(manifest: Manifest) -> list[str]:
    """The relationship types that the fact tools read."""
    temporal, relationships = manifest.temporal, manifest.relationships
    if temporal is None:
        return []
    if temporal.predicate:
        return [n for n in [temporal.predicate.relationship] if n in relationships]
    return [n for n, r in relationships.items() if temporal.valid_from in r.properties]


class _Check:
    def __init__(
        self, temporal: Temporal, manifest: Manifest, document: Document
    ) -> None:
        self._temporal = temporal
        self._manifest = manifest
        self._document = document
        self._places: dict[str, Location] = {}

    def run(self) -> None:
        temporal = self._temporal
        self._entities()
        has_type = self._predicate_property()
        if has_type and self._validity():
            self._entities_have_facts()
            temporal.show = list(dict.fromkeys(self._shown()))
        else:
            temporal.show = []
        self._distinct_predicates()

    def _report(self, at: Location, code: str, message: str, advice: str) -> None:
        if not self._document.reported(at):
            self._document.report(at, code, message, advice)

    def _is_given(self, value: object, at: Location, example: str) -> bool:
        if not value:
            owner = next(step for step in at[-2::-1] if isinstance(step, str))
            message = f"`{owner}` has no `{at[-1]}`"
            self._report(at, "missing-key", message, f"add `{at[-1]}: {example}`")
        return bool(value)

    def _is_usable(
        self,
        name: str,
        owners: Mapping[str, Mapping[str, Property]],
        types: tuple[str, ...],
        at: Location,
    ) -> bool:
        """Whether some owner has the property, and all that do show it with a type."""
        having = {owner: own[name] for owner, own in owners.items() if name in own}
        if not having:
            known = [key for own in owners.values() for key in own]
            where = f"{next(iter(owners))} has no"
            where = where if len(owners) == 1 else "no relationship of facts has the"
            advice = suggest(name, known, "declare it")
            self._report(at, "unknown-property", f'{where} property "{name}"', advice)
            return False
        for owner, declared in having.items():
            if declared.hidden:
                message = f"{owner}.{name} is hidden, but the fact tools would show it"
                self._report(at, "hidden-property", message, "remove `hidden`")
                return False
            if declared.type == "vector" or (types and declared.type not in types):
                message = f"{owner}.{name} cannot be used here: it is {declared.type}"
                advice = f"use a property of type {' or '.join(types)}"
                self._report(
                    at, "type-mismatch", message, advice if types else "remove it"
                )
                return False
        return True

    def _entity_place(self, index: int) -> Location:
        written = self._document.data["temporal"].get("entity")
        return (*_AT, "entity", *[index] * isinstance(written, list))

    def _entities(self) -> None:
        temporal = self._temporal
        self._is_given(temporal.entity, (*_AT, "entity"), "{label: Entity, name: name}")
        temporal.entity = [
            entity
            for index, entity in enumerate(temporal.entity)
            if self._entity(entity, self._entity_place(index))
        ]

    def _entity(self, entity: Entity, at: Location) -> bool:
        label, nodes, place = entity.label, self._manifest.nodes, (*at, "label")
        if not self._is_given(label, place, "Entity") or not check_reference(
            label, nodes, "label", place, self._document
        ):
            return False
        if label in self._places:
            self._report(place, "duplicate-key", f"{label} is listed twice", "keep one")
            return False
        self._places[label] = place
        line = [label, *ancestors_of(label, self._manifest)]
        own = {label: {k: p for n in line for k, p in nodes[n].properties.items()}}
        if entity.aliases is not None and not self._is_usable(
            entity.aliases, own, ("list<string>",), (*at, "aliases")
        ):
            entity.aliases = None
        return self._is_usable(entity.name, own, ("string",), (*at, "name"))

    def _predicate_property(self) -> bool:
        predicate, at = self._temporal.predicate, (*_AT, "predicate")
        if predicate is None:
            if self._temporal.predicates and not self._document.reported(at):
                message = "`predicates` lists the values of a `predicate` property"
                advice = "add `predicate`, or describe the relationship types instead"
                self._report((*_AT, "predicates"), "missing-key", message, advice)
            return True
        name, place = predicate.relationship, (*at, "relationship")
        if not self._is_given(name, place, "RELATES_TO") or not check_reference(
            name, self._manifest.relationships, "relationship", place, self._document
        ):
            return False
        if self._is_given(predicate.property, place := (*at, "property"), "name"):
            self._is_usable(predicate.property, self._facts(), ("string",), place)
        return True

    def _properties(self) -> dict[str, dict[str, Property]]:
        return {n: r.properties for n, r in self._manifest.relationships.items()}

    def _facts(self) -> dict[str, dict[str, Property]]:
        properties = self._properties()
        return {name: properties[name] for name in fact_types(self._manifest)}

    def _validity(self) -> bool:
        temporal, at = self._temporal, (*_AT, "valid_from")
        if not self._is_given(temporal.valid_from, at, "valid_at"):
            return False
        for key in ("valid_from", "valid_to"):
            name = getattr(temporal, key)
            # `as_of` also reads it on the types that are not facts.
            for owners in (self._facts() or self._properties(), self._properties()):
                if name is not None:
                    self._is_usable(name, owners, _TIME_TYPES, (*_AT, key))
        if temporal.valid_to == temporal.valid_from:
            message = "a fact that ends when it begins would never hold"
            advice = "name another property, or remove `valid_to`"
            self._report((*_AT, "valid_to"), "invalid-value", message, advice)
        return bool(self._facts())

    def _entities_have_facts(self) -> None:
        manifest = self._manifest
        pairs = [manifest.relationships[name].pairs for name in self._facts()]
        ends = {label for own in pairs for pair in own for label in pair}
        above = ends | {name for end in ends for name in ancestors_of(end, manifest)}
        for label, at in self._places.items():
            is_an_end = label in above or ends & set(ancestors_of(label, manifest))
            if all(pairs) and not is_an_end:
                message = f"no relationship of facts starts or ends at {label}"
                advice = f"use one of {', '.join(sorted(ends))}"
                self._report(at, "wrong-endpoints", message, advice)

    def _shown(self) -> Iterator[str]:
        temporal = self._temporal
        sources = {"valid_from": temporal.valid_from, "valid_to": temporal.valid_to}
        sources["predicate"] = temporal.predicate and temporal.predicate.property or ""
        for index, name in enumerate(temporal.show):
            at = (*_AT, "show", index)
            if name in FACT_COLUMNS and sources.get(name) != name:
                message = f'every fact already has a column "{name}"'
                self._report(at, "invalid-name", message, "remove it from `show`")
            elif self._is_usable(name, self._facts(), (), at):
                yield from [name] * (name not in FACT_COLUMNS)

    def _distinct_predicates(self) -> None:
        """A word that stands for two predicates would pick one of them by chance."""
        temporal, relationships = self._temporal, self._manifest.relationships
        if temporal.predicate:
            base: Location = (*_AT, "predicates")
            aliases = {name: p.aliases for name, p in temporal.predicates.items()}
        else:
            base = ("relationships",)
            aliases = {name: relationships[name].aliases for name in self._facts()}
        owners: dict[str, str] = {}
        for name in aliases:
            other = owners.setdefault(predicate_key(name), name)
            if temporal.predicate:
                check_name(name, (*base, name), self._document)
                self._check_clash(name, name, other, (*base, name))
        for name, words in aliases.items():
            for index, word in enumerate(words):
                at = (*base, name, "aliases", index)
                other = owners.setdefault(predicate_key(word), name)
                self._check_clash(word, name, other, at)

    def _check_clash(self, word: str, name: str, other: str, at: Location) -> None:
        if not predicate_key(word):
            self._report(at, "invalid-name", "this is no word", "remove it")
        elif other != name:
            message = f'"{word}" already stands for the predicate {other}'
            advice = "letter case, spaces, - and _ do not tell predicates apart"
            self._report(at, "duplicate-name", message, advice)
