"""From the labels that nodes carry together to `extends`, and where properties belong."""

from collections import defaultdict
from collections.abc import Iterable

from kggen.importers.draft import Draft, Labels, either
from kggen.manifest.model import Property
from kggen.manifest.rules import MAX_ANCESTORS, ancestors_of
from kggen.runtime.errors import listed


def arrange(draft: Draft) -> None:
    _choose_parents(draft)
    nodes = draft.manifest.nodes
    for shape, properties in draft.shapes.items():
        owners = _most_specific(shape, draft)
        for name, declared in properties.items():
            for label in owners:
                known = nodes[label].properties.get(name, Property())
                nodes[label].properties[name] = either(known, declared)
                # Which of two unrelated labels requires it cannot be told.
                if len(owners) > 1 and declared.required:
                    nodes[label].properties[name].required = False
    _lift_properties(draft)
    for name, ends in draft.ends.items():
        draft.manifest.relationships[name].pairs = _pairs(ends, draft)


def _choose_parents(draft: Draft) -> None:
    """A label extends one that all its nodes carry."""
    shapes: dict[str, list[Labels]] = defaultdict(list)
    for shape in draft.shapes:
        for label in shape:
            shapes[label].append(shape)
    keyed = {owner for r in draft.rules if r.is_unique for owner in r.owners}

    def generality(label: str) -> tuple[int, int, bool, bool, int, str]:
        # Labels that always go together are told apart by the later signs.
        return (
            draft.counts.get(label, 0),
            len(shapes[label]),
            label.startswith("_"),
            label in keyed,
            -shapes[label][0].index(label),
            label,
        )

    manifest = draft.manifest
    for label in sorted(shapes, key=generality, reverse=True):
        companions = set(shapes[label][0]).intersection(*shapes[label])
        above = [other for other in companions if generality(other) > generality(label)]
        lines = {other: {other, *ancestors_of(other, manifest)} for other in above}
        usable = [
            other
            for other, line in lines.items()
            if line <= companions and len(line) <= MAX_ANCESTORS
        ]
        if not usable:
            continue
        parent = max(
            usable, key=lambda p: (bool(lines[p] & keyed), len(lines[p]), generality(p))
        )
        manifest.nodes[label].extends = parent
        if others := sorted(set(above) - lines[parent]):
            draft.note(
                f"{label}: its nodes also carry {listed(others)}; it extends one"
            )


def _most_specific(labels: Labels, draft: Draft) -> list[str]:
    implied = {a for label in labels for a in ancestors_of(label, draft.manifest)}
    return [label for label in labels if label not in implied]


def _lift_properties(draft: Draft) -> None:
    """Declare each property once in a line of labels, as high as it is found."""
    manifest, nodes = draft.manifest, draft.manifest.nodes
    below: dict[str, list[str]] = defaultdict(list)
    for label in nodes:
        for ancestor in ancestors_of(label, manifest):
            below[ancestor].append(label)
    ruled: dict[str, dict[str, None]] = defaultdict(dict)
    for rule in draft.rules:
        for owner in rule.owners if rule.section == "nodes" else ():
            ruled[owner].update(dict.fromkeys(rule.properties))
    concrete = {o for shape in draft.shapes for o in _most_specific(shape, draft)}

    for label in sorted(below, key=lambda name: -len(ancestors_of(name, manifest))):
        own = nodes[label].properties
        children = [child for child in below[label] if nodes[child].extends == label]
        shared = [
            name
            for name in nodes[children[0]].properties
            if label not in concrete
            and all(
                name in nodes[c].properties and name not in ruled[c] for c in children
            )
        ]
        for name in dict.fromkeys([*own, *ruled[label], *shared]):
            for holder in below[label]:
                if declared := nodes[holder].properties.pop(name, None):
                    _lift(name, declared, holder, label, draft)


def _lift(name: str, declared: Property, holder: str, label: str, draft: Draft) -> None:
    own = draft.manifest.nodes[label].properties
    own[name] = either(own.get(name, Property()), declared)
    is_wider = "type" in declared.model_fields_set and own[name].type != declared.type
    if is_wider or own[name].required < declared.required:
        draft.note(f"{holder}.{name}: it now has the wider declaration of {label}")


def _pairs(
    ends: Iterable[tuple[Labels, Labels]], draft: Draft
) -> list[tuple[str, str]]:
    """Without the pairs that others already cover by inheritance."""
    pairs = {
        (source, target): None
        for sources, targets in ends
        for source in _most_specific(sources, draft)
        for target in _most_specific(targets, draft)
    }

    def is_covered(source: str, target: str) -> bool:
        return any(
            (above_source, above_target) in pairs
            for above_source in (source, *ancestors_of(source, draft.manifest))
            for above_target in (target, *ancestors_of(target, draft.manifest))
            if (above_source, above_target) != (source, target)
        )

    return [pair for pair in pairs if not is_covered(*pair)]
