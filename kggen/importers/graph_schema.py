"""Neo4j's graph-schema JSON, alone or inside a Data Importer model from 1.0 on."""

from collections.abc import Mapping
from typing import Annotated, Any, TypeVar

from pydantic import Field

from kggen.importers.draft import Draft, Properties, either
from kggen.importers.files import Shape, Source
from kggen.importers.spelling import embedding
from kggen.manifest.document import Location
from kggen.manifest.fields import OneOrMany
from kggen.manifest.model import Property
from kggen.survey.catalog import Rule, constraint_kind, index_kind, section_of

NAME = "Data Importer or graph-schema JSON"

T = TypeVar("T")


class _Ref(Shape):
    ref: str = Field("", alias="$ref")


class _Type(Shape):
    short_form = "type"

    type: str = ""
    items: "_Type | None" = None
    dimension: int | None = None


class _Property(Shape):
    id: str = Field("", alias="$id")
    token: str
    type: Annotated[list[_Type], OneOrMany] = []
    nullable: bool = True
    mandatory: bool = False
    description: str = ""


class _Part(Shape):
    """Properties stand on tokens from 2.0 on, and on object types before."""

    id: str = Field("", alias="$id")
    properties: list[_Property] = []


class _Token(_Part):
    token: str
    description: str = ""


class _NodeType(_Part):
    labels: list[_Ref] = []


class _RelationshipType(_Part):
    type: _Ref
    source: _Ref = Field(alias="from")
    to: _Ref


class _Rule(Shape):
    bookkeeping = ("$id",)

    name: str | None = None
    constraintType: str | None = None
    indexType: str = ""
    entityType: str = "node"
    nodeLabel: _Ref | None = None
    relationshipType: _Ref | None = None
    properties: list[_Ref] = []


class _Schema(Shape):
    nodeLabels: list[_Token] = []
    relationshipTypes: list[_Token] = []
    nodeObjectTypes: list[_NodeType] = []
    relationshipObjectTypes: list[_RelationshipType] = []
    constraints: list[_Rule] = []
    indexes: list[_Rule] = []


class _Representation(Shape):
    bookkeeping = ("version",)

    graphSchema: _Schema


class _NodeKey(Shape):
    node: _Ref
    keyProperty: _Ref | None = None
    keyProperties: list[_Ref] = []


class _Extensions(Shape):
    nodeKeyProperties: list[_NodeKey] = []


class _Model(Shape):
    bookkeeping = ("version", "$schema", "configurations", "errors")

    graphSchemaRepresentation: _Representation
    graphSchemaExtensionsRepresentation: _Extensions = _Extensions()


def recognises(source: Source) -> bool:
    holder = source.data["dataModel"] if source.has("dataModel") else source.data
    return isinstance(holder, dict) and "graphSchemaRepresentation" in holder


def read(source: Source, draft: Draft) -> None:
    at: Location = ("dataModel",) if source.has("dataModel") else ()
    _Reader(source, at, draft).read()


class _Reader:
    def __init__(self, source: Source, at: Location, draft: Draft) -> None:
        self.source, self.draft = source, draft
        self.model = source.parse(_Model, draft, at)
        self.schema = schema = self.model.graphSchemaRepresentation.graphSchema
        self.at: Location = (*at, "graphSchemaRepresentation", "graphSchema")
        self.labels = {label.id: label for label in schema.nodeLabels}
        self.types = {token.id: token for token in schema.relationshipTypes}
        self.nodes: dict[str, list[str]] = {}
        parts = [*schema.nodeLabels, *schema.relationshipTypes, *schema.nodeObjectTypes]
        self.names = {p.id: p.token for part in parts for p in part.properties}

    def read(self) -> None:
        schema, draft = self.schema, self.draft
        for label in schema.nodeLabels:
            properties = self._properties(label.token, label.properties)
            draft.add_label(label.token, properties, label.description)
        for index, node in enumerate(schema.nodeObjectTypes):
            at = ("nodeObjectTypes", index)
            labels = [self._follow(r, self.labels, at).token for r in node.labels]
            self.nodes[node.id] = labels
            draft.add_nodes(labels, self._properties(":".join(labels), node.properties))
        unused = dict(self.types)
        for index, link in enumerate(schema.relationshipObjectTypes):
            at = ("relationshipObjectTypes", index)
            token = self._follow(link.type, self.types, at)
            unused.pop(token.id, None)
            properties = self._properties(
                token.token, token.properties + link.properties
            )
            draft.add_relationship(token.token, properties, token.description)
            ends = [self._follow(r, self.nodes, at) for r in (link.source, link.to)]
            draft.connect(token.token, *ends)
        for token in unused.values():
            draft.add_relationship(token.token)
        self._read_keys()
        for section in ("constraints", "indexes"):
            for index, rule in enumerate(getattr(schema, section)):
                self._read_rule(rule, (section, index))

    def _follow(self, ref: _Ref, targets: Mapping[str, T], at: tuple[Any, ...]) -> T:
        name = ref.ref.removeprefix("#")
        if name not in targets:
            raise self.source.fault((*self.at, *at), f'nothing has the $id "{name}"')
        return targets[name]

    def _properties(self, owner: str, listed: list[_Property]) -> Properties:
        properties = {}
        for item in listed:
            declared = Property()
            for kind in item.type:
                declared = either(declared, self._typed(kind, f"{owner}.{item.token}"))
            declared.required = item.mandatory or not item.nullable
            declared.description = item.description or None
            properties[item.token] = declared
        return properties

    def _typed(self, kind: _Type, place: str) -> Property:
        if kind.type == "vector":
            return embedding(kind.dimension)
        is_list = kind.type == "array" and kind.items
        spelling = f"list<{kind.items.type}>" if is_list and kind.items else kind.type
        return self.draft.typed(spelling, place)

    def _property_names(self, refs: list[_Ref]) -> tuple[str, ...]:
        """Empty if one was deleted, which Data Importer allows in a saved model."""
        names = [self.names.get(ref.ref.removeprefix("#")) for ref in refs]
        return tuple(filter(None, names)) if all(names) else ()

    def _read_keys(self) -> None:
        for key in self.model.graphSchemaExtensionsRepresentation.nodeKeyProperties:
            labels = self.nodes.get(key.node.ref.removeprefix("#"), [])
            refs = [key.keyProperty] if key.keyProperty else key.keyProperties
            if labels and (names := self._property_names(refs)):
                self.draft.rules.append(Rule("key", (labels[0],), names))
            else:
                self.draft.note(f"the key of {key.node.ref}: it refers to nothing")

    def _read_rule(self, rule: _Rule, at: tuple[Any, ...]) -> None:
        if rule.constraintType:
            kind = constraint_kind(rule.constraintType)
        else:
            kind = index_kind(rule.indexType)
        if kind == "lookup":  # Every database has these.
            return
        section = section_of(rule.entityType)
        ref = rule.nodeLabel if section == "nodes" else rule.relationshipType
        tokens = self.labels if section == "nodes" else self.types
        names = self._property_names(rule.properties)
        if ref and names:
            owner = self._follow(ref, tokens, at).token
            self.draft.rules.append(Rule(kind, (owner,), names, section, rule.name))
        else:
            self.draft.note(f"{kind} rule {rule.name}: it names no known property")
