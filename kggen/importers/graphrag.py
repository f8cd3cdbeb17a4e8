"""neo4j-graphrag's GraphSchema, and the SchemaConfig that came before it."""

from typing import Annotated, Any

from pydantic import AliasChoices, BeforeValidator, Field

from kggen.importers.draft import Draft, Properties
from kggen.importers.files import Shape, Source
from kggen.importers.spelling import embedding, is_embedding
from kggen.survey.catalog import Rule, Section, constraint_kind

NAME = "neo4j-graphrag"


class _Property(Shape):
    short_form = "name"

    name: str
    type: str = ""
    description: str = ""
    required: bool = False


class _Type(Shape):
    short_form = "label"

    label: str
    description: str = ""
    properties: list[_Property] | None = None


class _Constraint(Shape):
    type: str
    node_type: str = ""
    relationship_type: str = ""
    property_name: str = ""
    property_names: list[str] = []


def _as_list(types: Any) -> Any:
    """SchemaConfig keeps its types in a map, by label."""
    return list(types.values()) if isinstance(types, dict) else types


def _as_triple(pattern: Any) -> Any:
    if isinstance(pattern, dict):
        return [pattern.get(part) for part in ("source", "relationship", "target")]
    return pattern


_Types = Annotated[list[_Type], BeforeValidator(_as_list)]


class _Schema(Shape):
    node_types: _Types = Field(
        [], validation_alias=AliasChoices("node_types", "entities")
    )
    relationship_types: _Types = Field(
        [], validation_alias=AliasChoices("relationship_types", "relations")
    )
    patterns: list[Annotated[tuple[str, str, str], BeforeValidator(_as_triple)]] = (
        Field([], validation_alias=AliasChoices("patterns", "potential_schema"))
    )
    constraints: list[_Constraint] = []


def recognises(source: Source) -> bool:
    is_older = source.has("entities") and source.has("relations", "potential_schema")
    return is_older or source.has("node_types")


def read(source: Source, draft: Draft) -> None:
    schema = source.parse(_Schema, draft)
    for node in schema.node_types:
        if node.properties is None:  # The library's own default.
            node.properties = [_Property(name="name", type="STRING")]
        draft.add_label(node.label, _properties(node, draft), node.description)
    for link in schema.relationship_types:
        draft.add_relationship(link.label, _properties(link, draft), link.description)
    for start, name, end in schema.patterns:
        draft.connect(name, [start], [end])
    for rule in schema.constraints:
        section: Section = "nodes" if rule.node_type else "relationships"
        owners = (rule.node_type or rule.relationship_type,)
        names = tuple(rule.property_names or [rule.property_name])
        draft.rules.append(Rule(constraint_kind(rule.type), owners, names, section))


def _properties(owner: _Type, draft: Draft) -> Properties:
    properties = {}
    for item in owner.properties or []:
        declared = draft.typed(
            item.type,
            f"{owner.label}.{item.name}",
            description=item.description,
            required=item.required,
        )
        is_unsized = declared.type == "list<any>" and is_embedding(item.name, None)
        properties[item.name] = embedding(None) if is_unsized else declared
    return properties
