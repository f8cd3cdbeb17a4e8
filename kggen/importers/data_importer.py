"""Data Importer's models before 1.0; graph_schema.py reads the later ones."""

from kggen.importers.draft import Draft, Properties
from kggen.importers.files import Shape, Source
from kggen.survey.catalog import Rule

NAME = "Data Importer 0.x"

_AT = ("dataModel", "graphModel")


class _Property(Shape):
    property: str = ""
    type: str = ""
    identifier: str = ""


class _Key(Shape):
    bookkeeping = ("name",)

    properties: list[str] = []


class _Node(Shape):
    label: str = ""
    additionLabels: list[str] = []
    properties: list[_Property] = []
    key: _Key = _Key()


class _Relationship(Shape):
    type: str = ""
    sourceNodeSchema: str
    targetNodeSchema: str
    properties: list[_Property] = []


class _Graph(Shape):
    nodeSchemas: dict[str, _Node] = {}
    relationshipSchemas: dict[str, _Relationship] = {}


class _Model(Shape):
    bookkeeping = ("configurations",)

    graphModel: _Graph


def recognises(source: Source) -> bool:
    model = source.has("dataModel") and source.data["dataModel"]
    return isinstance(model, dict) and "graphModel" in model


def read(source: Source, draft: Draft) -> None:
    graph = source.parse(_Model, draft, _AT[:1]).graphModel
    labels = {}
    for name, node in graph.nodeSchemas.items():
        labels[name] = [*node.additionLabels, node.label]
        draft.add_nodes(labels[name], _properties(node.label, node.properties, draft))
        names = {item.identifier: item.property for item in node.properties}
        if key := tuple(names.get(part, part) for part in node.key.properties):
            draft.rules.append(Rule("key", (node.label,), key))
    for name, link in graph.relationshipSchemas.items():
        ends = (link.sourceNodeSchema, link.targetNodeSchema)
        for end in ends:
            if end not in labels:
                at = (*_AT, "relationshipSchemas", name)
                raise source.fault(at, f'there is no node schema "{end}"')
        properties = _properties(link.type, link.properties, draft)
        draft.add_relationship(link.type, properties)
        draft.connect(link.type, labels[ends[0]], labels[ends[1]])


def _properties(owner: str, listed: list[_Property], draft: Draft) -> Properties:
    return {p.property: draft.typed(p.type, f"{owner}.{p.property}") for p in listed}
