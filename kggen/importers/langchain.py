"""LangChain's `structured_schema`, which neo4j-graphrag and LlamaIndex also produce."""

import re
from typing import Any

from pydantic import AliasChoices, Field, model_validator

from kggen.importers.draft import Draft, Properties
from kggen.importers.files import Shape, Source
from kggen.importers.spelling import embedding, is_embedding
from kggen.survey.catalog import Rule, constraint_kind, index_kind, section_of

NAME = "LangChain structured_schema"


class _Property(Shape):
    short_form = "property"

    property: str = Field(validation_alias=AliasChoices("property", "name"))
    type: str = ""
    min_size: int | None = None
    max_size: int | None = None
    description: str = ""


class _Triple(Shape):
    start: str
    type: str
    end: str

    @model_validator(mode="before")
    @classmethod
    def _from_pattern(cls, data: Any) -> Any:
        """Early releases wrote `(:Person)-[:ACTED_IN]->(:Movie)`."""
        pattern = r"\(:(?P<start>[^)]+)\)-\[:(?P<type>[^\]]+)\]->\(:(?P<end>[^)]+)\)"
        found = isinstance(data, str) and re.fullmatch(pattern, data)
        return (
            {k: v.strip("`") for k, v in found.groupdict().items()} if found else data
        )


class _Rule(Shape):
    bookkeeping = ("id", "ownedIndex", "ownedIndexId", "size", "distinctValues")

    type: str = ""
    name: str | None = None
    entityType: str | None = None
    label: str | list[str] = Field(
        [], validation_alias=AliasChoices("labelsOrTypes", "label")
    )
    properties: list[str] = []

    def as_rule(self, kind: str) -> Rule:
        owners = (self.label,) if isinstance(self.label, str) else tuple(self.label)
        section = section_of(self.entityType)
        return Rule(kind, owners, tuple(self.properties), section, self.name)


class _Metadata(Shape):
    constraint: list[_Rule] = []
    index: list[_Rule] = []


class _Schema(Shape):
    node_props: dict[str, list[_Property] | None] = {}
    rel_props: dict[str, list[_Property] | None] = {}
    relationships: list[_Triple] = []
    metadata: _Metadata = _Metadata()


def recognises(source: Source) -> bool:
    return source.has("node_props", "rel_props")


def read(source: Source, draft: Draft) -> None:
    schema = source.parse(_Schema, draft)
    for label, properties in schema.node_props.items():
        draft.add_label(label, _properties(label, properties or [], draft))
    for triple in schema.relationships:
        draft.connect(triple.type, [triple.start], [triple.end])
    for name, properties in schema.rel_props.items():
        draft.add_relationship(name, _properties(name, properties or [], draft))
    metadata = schema.metadata
    draft.rules += [c.as_rule(constraint_kind(c.type)) for c in metadata.constraint]
    draft.rules += [i.as_rule(index_kind(i.type)) for i in metadata.index]


def _properties(owner: str, listed: list[_Property], draft: Draft) -> Properties:
    properties = {}
    for item in listed:
        name = item.property
        declared = draft.typed(
            item.type, f"{owner}.{name}", description=item.description
        )
        length = item.min_size if item.min_size == item.max_size else None
        if declared.type == "list<any>" and is_embedding(name, length):
            declared = embedding(length)
        properties[name] = declared
    return properties
