"""What a well-formed manifest must also get right about its labels and relationships."""

import unicodedata
from collections.abc import Collection

from kggen.manifest.document import Document, Location
from kggen.manifest.fields import MAX_NAME_LENGTH, suggest
from kggen.manifest.model import Manifest, Node, Property, Relationship
from kggen.manifest.property_rules import check_property, check_sources

MAX_ANCESTORS = 16

# Generated statements use these beside a node's own properties.
RESERVED_PROPERTIES = ("_error", "_found", "_score", "_kggen_lock")


def check_manifest(manifest: Manifest, document: Document) -> None:
    """Report each fault, and take out of `manifest` what later stages cannot use."""
    for label in manifest.nodes:
        _check_parent(label, manifest, document)
    for label, node in manifest.nodes.items():
        _check_node(label, node, manifest, document)
    for name, relationship in manifest.relationships.items():
        _check_relationship(name, relationship, manifest, document)
    limits = manifest.limits
    if (
        "default_rows" in limits.model_fields_set
        and limits.default_rows > limits.max_rows
    ):
        message = f"default_rows is above max_rows, which is {limits.max_rows}"
        location = ("limits", "default_rows")
        document.report(location, "invalid-value", message, "raise max_rows")


def check_reference(
    name: str, known: Collection[str], kind: str, at: Location, document: Document
) -> bool:
    """Whether `name` is a declared label, relationship or property; reports it if not."""
    if name not in known and not document.reported(at):
        advice = suggest(name, known, "declare it")
        document.report(
            at, f"unknown-{kind}", f'no {kind} "{name}" is declared', advice
        )
    return name in known


def ancestors_of(label: str, manifest: Manifest) -> list[str]:
    """Nearest first. A cycle, or a line past the limit, is cut short."""
    line: list[str] = []
    while (parent := manifest.nodes[label].extends) in manifest.nodes:
        if parent is None or parent in line or len(line) > MAX_ANCESTORS:
            break
        line.append(label := parent)
    return line


def check_name(name: str, at: Location, document: Document) -> None:
    breaks_lines = any(unicodedata.category(c) in ("Cc", "Zl", "Zp") for c in name)
    if not name.strip() or breaks_lines or len(name) > MAX_NAME_LENGTH:
        advice = f"use 1 to {MAX_NAME_LENGTH} characters, and no control characters"
        message = f"{name[:40]!r} cannot be a name"
        document.report(at, "invalid-name", message, advice, on_key=True)


def _check_parent(label: str, manifest: Manifest, document: Document) -> None:
    node, at = manifest.nodes[label], ("nodes", label, "extends")
    if node.extends is None:
        return
    ancestors = ancestors_of(label, manifest)
    if label in ancestors:
        circle = " extends ".join([label, *ancestors])
        document.report(at, "circular-extends", circle, "remove one `extends`")
    elif len(ancestors) > MAX_ANCESTORS:
        message = f"{label} has more than {MAX_ANCESTORS} ancestors"
        document.report(at, "too-large", message, "flatten the hierarchy")
    elif check_reference(node.extends, manifest.nodes, "label", at, document):
        return
    node.extends = None


def _check_node(label: str, node: Node, manifest: Manifest, document: Document) -> None:
    at = ("nodes", label)
    check_name(label, at, document)
    ancestors = {name: manifest.nodes[name] for name in ancestors_of(label, manifest)}
    properties = dict(node.properties)
    for ancestor, parent in ancestors.items():
        properties |= parent.properties
        for name in [name for name in node.properties if name in parent.properties]:
            message = f'{label} already inherits "{name}" from {ancestor}'
            place = (*at, "properties", name)
            document.report(place, "duplicate-key", message, "remove it", on_key=True)
            del node.properties[name]
        if node.key and parent.key:
            if node.key != parent.key:
                message = f"{label} already inherits the key of {ancestor}"
                advice = "remove `key`, and mark the property `unique: true`"
                document.report((*at, "key"), "duplicate-key", message, advice)
            node.key = []
    _check_properties(node.properties, at, document)
    check_sources(node.properties, properties, at, document)
    node.key = [
        name
        for index, name in enumerate(node.key)
        if name not in node.key[:index]
        and _check_key(name, properties, (*at, "key", index), document)
    ]
    if "_id" in properties and not any(n.key for n in [node, *ancestors.values()]):
        message = "rows of a label with no key carry the engine's id as `_id`"
        advice = "give the label a key, such as `key: _id`"
        document.report((*at, "properties", "_id"), "invalid-name", message, advice)


def _check_key(
    name: str, properties: dict[str, Property], at: Location, document: Document
) -> bool:
    if not check_reference(name, properties, "property", at, document):
        return False
    if properties[name].hidden:
        message = f'the key "{name}" is hidden, so no tool could name a node'
        document.report(at, "hidden-property", message, "remove `hidden`")
        return False
    if properties[name].type == "vector":
        document.report(
            at, "invalid-value", "a vector cannot be a key", "choose another"
        )
        return False
    return True


def _check_properties(
    properties: dict[str, Property], owner: Location, document: Document
) -> None:
    for name, declared in properties.items():
        at = (*owner, "properties", name)
        check_name(name, at, document)
        if name in RESERVED_PROPERTIES:
            message = f'generated tools use the name "{name}" themselves'
            document.report(at, "invalid-name", message, "leave it out", on_key=True)
        check_property(declared, at, document)


def _check_relationship(
    name: str, relationship: Relationship, manifest: Manifest, document: Document
) -> None:
    """Leaves the valid ends in `pairs`, however they were written."""
    at = ("relationships", name)
    check_name(name, at, document)
    _check_properties(relationship.properties, at, document)
    ends: list[tuple[tuple[str, Location], ...]] = [
        tuple((label, (*at, "pairs", index, end)) for end, label in enumerate(pair))
        for index, pair in enumerate(relationship.pairs)
    ]
    source, target = relationship.source, relationship.target
    if ends and (source or target):
        message = f"{name} has both `pairs` and `from` or `to`"
        document.report((*at, "pairs"), "invalid-value", message, "keep only `pairs`")
    elif source and target:
        ends = [((source, (*at, "from")), (target, (*at, "to")))]
    elif not ends and not any(
        document.reported((*at, key)) for key in ("from", "to", "pairs")
    ):
        message = f"{name} does not say which labels it connects"
        advice = "add both `from` and `to`, or `pairs`"
        document.report(at, "missing-key", message, advice, on_key=True)
    known = [
        [
            n
            for n, place in pair
            if check_reference(n, manifest.nodes, "label", place, document)
        ]
        for pair in ends
    ]
    relationship.pairs = list(dict.fromkeys((p[0], p[1]) for p in known if len(p) == 2))
    relationship.source = relationship.target = None
