"""The domain files of create-context-graph: an ontology and its agent's tools."""

from pathlib import Path
from typing import Any

from kggen.importers.draft import Draft, Properties
from kggen.importers.files import Shape, Source, read_source
from kggen.importers.tool_parts import parameter_of, signature, typed_value
from kggen.manifest.model import HandwrittenTool
from kggen.runtime.values import element_type
from kggen.survey.catalog import Rule

NAME = "create-context-graph"

# `_base` ships inside that tool, so a user's domain file seldom has it alongside.
_BASE_LABELS = {
    "Person": "email role description",
    "Organization": "description industry",
    "Location": "address latitude:float longitude:float",
    "Event": "date:datetime description",
    "Object": "description",
}
_BASE_RELATIONSHIPS = {
    "WORKS_FOR": ("Person", "Organization"),
    "LOCATED_AT": ("Organization", "Location"),
    "PARTICIPATED_IN": ("Person", "Event"),
}


class _Field(Shape):
    short_form = "name"

    name: str
    type: str = "string"
    required: bool | None = None
    unique: bool = False
    enum: list[Any] = []
    default: Any = None
    description: str = ""


class _BaseEntity(Shape):
    description: str = ""
    base_properties: list[_Field] = []


class _Entity(Shape):
    label: str
    description: str = ""
    properties: list[_Field] = []


class _Ends(Shape):
    source: str = "*"
    target: str = "*"
    description: str = ""
    properties: list[_Field] = []


class _Relationship(_Ends):
    type: str


class _Tool(Shape):
    name: str
    description: str = ""
    cypher: str = ""
    parameters: list[_Field] = []


class _Domain(Shape):
    bookkeeping = ("id",)

    name: str = ""
    description: str = ""
    inherits: str = ""


class _Ontology(Shape):
    bookkeeping = ("version",)

    inherits: str = ""
    domain: _Domain = _Domain()
    base_entity_types: dict[str, _BaseEntity] = {}
    base_relationships: dict[str, _Ends] = {}
    entity_types: list[_Entity] = []
    relationships: list[_Relationship] = []
    agent_tools: list[_Tool] = []
    system_prompt: str = ""


def recognises(source: Source) -> bool:
    return source.has("entity_types", "base_entity_types")


def read(source: Source, draft: Draft) -> None:
    own = source.parse(_Ontology, draft)
    parent = own.inherits or own.domain.inherits
    base = _base(source, parent, draft) if parent else own
    manifest = draft.manifest
    manifest.name = manifest.name or own.domain.name or None
    instructions = own.system_prompt or own.domain.description
    manifest.instructions = manifest.instructions or instructions or None

    # A domain's own label or type replaces the base's whole.
    labels = {entity.label for entity in own.entity_types}
    for label, inherited in base.base_entity_types.items():
        if label not in labels:
            _add_label(label, inherited.base_properties, inherited.description, draft)
    for entity in own.entity_types:
        _add_label(entity.label, entity.properties, entity.description, draft)
    types = {link.type for link in own.relationships}
    links = [(n, e) for n, e in base.base_relationships.items() if n not in types]
    for name, link in [*links, *((link.type, link) for link in own.relationships)]:
        _add_relationship(name, link, draft)
    for tool in own.agent_tools:
        _add_tool(tool, draft)


def _base(source: Source, name: str, draft: Draft) -> _Ontology:
    path = source.path.parent / f"{Path(name).stem}.yaml"
    if path.is_file():
        return read_source(path).parse(_Ontology, draft)
    if path.stem != "_base":
        raise source.fault(("inherits",), f"there is no {path.name} beside this file")
    draft.note("_base.yaml is not beside the file, so the standard base is assumed")
    base = _Ontology()
    for label, others in _BASE_LABELS.items():
        fields = [_Field(name="name", required=True)]
        for field, _, kind in (other.partition(":") for other in others.split()):
            fields.append(_Field(name=field, type=kind or "string"))
        base.base_entity_types[label] = _BaseEntity(base_properties=fields)
    for link, (start, end) in _BASE_RELATIONSHIPS.items():
        base.base_relationships[link] = _Ends(source=start, target=end)
    return base


def _properties(owner: str, fields: list[_Field], draft: Draft) -> Properties:
    return {
        field.name: draft.typed(
            field.type,
            f"{owner}.{field.name}",
            description=field.description,
            required=field.required,
            default=field.default,
            enum=field.enum or None,
        )
        for field in fields
    }


def _add_label(
    label: str, fields: list[_Field], description: str, draft: Draft
) -> None:
    draft.add_label(label, _properties(label, fields, draft), description)
    for field in fields:
        if field.unique:
            draft.rules.append(Rule("unique", (label,), (field.name,)))
        if not field.required:
            draft.incomplete.add((label, field.name))


def _add_relationship(name: str, link: _Ends, draft: Draft) -> None:
    properties = _properties(name, link.properties, draft)
    draft.add_relationship(name, properties, link.description)
    sources, targets = (
        list(draft.manifest.nodes) if end == "*" else [end]
        for end in (link.source, link.target)
    )
    for source in sources:
        for target in targets:
            draft.connect(name, [source], [target])


def _add_tool(tool: _Tool, draft: Draft) -> None:
    if not tool.cypher.strip():
        draft.note(f"tool {tool.name}: it has no Cypher")
        return
    parameters = {}
    for field in tool.parameters:
        place = f"tool {tool.name}, {field.name}"
        kind = draft.typed(field.type, place).type
        parameter = parameters[field.name] = parameter_of(kind)
        parameter.description = field.description or None
        parameter.default = typed_value(field.default, kind, place, draft)
        item = element_type(kind) or kind
        members = [typed_value(member, item, place, draft) for member in field.enum]
        (parameter.items or parameter).enum = [
            m for m in members if m is not None
        ] or None
    optional = {field.name for field in tool.parameters if field.required is False}
    draft.add_tool(
        HandwrittenTool(
            name=tool.name,
            description=tool.description or None,
            cypher=tool.cypher,
            parameters=signature(parameters, optional),
        )
    )
