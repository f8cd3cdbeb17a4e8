"""MCP Toolbox's tools.yaml: one document of maps, or one document a resource."""

import re
from typing import Any

from kggen.importers.draft import Draft
from kggen.importers.files import Shape, Source
from kggen.importers.tool_parts import parameter_of, signature, typed_value
from kggen.manifest.document import Location
from kggen.manifest.model import HandwrittenTool
from kggen.manifest.parameters import Parameter
from kggen.runtime.errors import listed
from kggen.runtime.values import element_type

NAME = "Toolbox tools.yaml"

_GENERATED = {
    "neo4j-schema": "get_graph_schema",
    "neo4j-execute-cypher": "execute_cypher",
}
_SECTIONS = {"tools": "tool", "toolsets": "toolset", "groups": "group"}
_ENVIRONMENT = re.compile(r"\$\{(\w+)(?::([^}]*))?\}")
_REGEX_SYNTAX = re.compile(r"[\\.^$*+?()\[\]{}|]")


class _Parameter(Shape):
    short_form = "type"

    name: str = ""
    type: str = ""
    description: str = ""
    default: Any = None
    required: bool = True
    minValue: int | float | None = None
    maxValue: int | float | None = None
    allowedValues: list[Any] = []
    excludedValues: list[Any] = []
    items: "_Parameter | None" = None
    valueType: str = ""
    authServices: list[Any] = []
    authSources: list[Any] = []
    secure: bool = False
    embeddedBy: str = ""
    valueFromParam: str = ""


class _Tool(Shape):
    bookkeeping = ("name", "kind", "type")

    source: str = ""
    description: str = ""
    statement: str = ""
    parameters: list[_Parameter] = []
    readOnly: bool = False
    authRequired: list[str] = []
    scopesRequired: list[str] = []


class _Toolset(Shape):
    bookkeeping = ("name", "kind")

    tools: list[str] = []


def _resources(source: Source) -> list[tuple[str, str, Location, Any]]:
    """The kind, name, place and content of each, in either format."""
    found: list[tuple[str, str, Location, Any]] = []
    is_stream = isinstance(source.data, list)
    for index, document in enumerate(source.data if is_stream else [source.data]):
        at: Location = (index,) if is_stream else ()
        if not isinstance(document, dict):
            continue
        if "kind" in document and "name" in document:
            found.append((str(document["kind"]), str(document["name"]), at, document))
            continue
        for section, entries in document.items():
            kind = _SECTIONS.get(section, str(section))
            named = entries.items() if isinstance(entries, dict) else []
            found += [(kind, name, (*at, section, name), body) for name, body in named]
    return found


def recognises(source: Source) -> bool:
    kinds = {kind for kind, *_ in _resources(source)}
    # One of several files may hold only toolsets or sources. A manifest has toolsets too.
    is_a_part = bool(kinds & {"toolset", "source", "sources"})
    return "tool" in kinds or (is_a_part and not source.has("nodes", "tools"))


def read(source: Source, draft: Draft) -> None:
    resources = _resources(source)
    names = {tool.name: tool.name for tool in draft.manifest.tools}
    databases: dict[str, None] = {}
    for kind, name, at, body in resources:
        if kind == "tool":
            tool = source.parse(_Tool, draft, at)
            flavour = str((body or {}).get("type") or (body or {}).get("kind"))
            if carried := _add_tool(name, flavour, tool, draft):
                names[name], databases[tool.source] = carried, None
        elif kind not in _SECTIONS.values():
            draft.unread[kind] = None
    for kind, name, at, body in resources:
        if kind in ("toolset", "group"):
            is_bare = isinstance(body, list)
            members = body if is_bare else source.parse(_Toolset, draft, at).tools
            _add_toolset(name, [str(member) for member in members], names, draft)
    if len(databases) > 1:
        draft.note(f"the tools used several sources ({listed(databases)}); now one")


def _add_toolset(
    name: str, members: list[str], names: dict[str, str], draft: Draft
) -> None:
    if lost := [member for member in members if member not in names]:
        draft.note(f"toolset {name}: {listed(lost)}, for which there is no tool")
    kept = draft.manifest.toolsets.get(name, [])
    if kept := kept + [names[member] for member in members if member in names]:
        draft.manifest.toolsets[name] = list(dict.fromkeys(kept))


def _add_tool(name: str, flavour: str, tool: _Tool, draft: Draft) -> str | None:
    """The name of the tool that stands for it, if one does."""
    place = f"tool {name}"
    if flavour not in ("neo4j-cypher", *_GENERATED):
        draft.note(f"{place}: it is {flavour}, not a Neo4j tool")
        return None
    if guards := tool.authRequired + tool.scopesRequired:
        draft.note(f"{place}: it required {listed(guards)}; the host must check that")
    if generated := _GENERATED.get(flavour):
        draft.manifest.generate = [*(draft.manifest.generate or []), generated]
        draft.note(f"{place}: its name and description; kggen calls it {generated}")
        if generated == "execute_cypher" and not tool.readOnly:
            advice = "add execute_cypher_writes to `generate` to let it write again"
            draft.note(f"{place}: it now only reads; {advice}")
        return generated
    statement = _without_variables(tool.statement, place, draft)
    if not statement.strip():
        draft.note(f"{place}: it has no fixed statement")
        return None
    parameters = {
        p.name: _parameter(p, f"{place}, {p.name}", draft) for p in tool.parameters
    }
    draft.add_tool(
        HandwrittenTool(
            name=name,
            description=tool.description or None,
            cypher=statement,
            parameters=signature(
                parameters, {p.name for p in tool.parameters if not p.required}
            ),
            bound=[
                p.name
                for p in tool.parameters
                if p.authServices or p.authSources or p.secure
            ],
        )
    )
    return name


def _without_variables(statement: str, place: str, draft: Draft) -> str:
    """Toolbox fills `${NAME:default}` from the environment, which may hold secrets."""
    variables = list(_ENVIRONMENT.finditer(statement))
    if unset := [variable[1] for variable in variables if variable[2] is None]:
        draft.note(f"{place}: its statement needs {listed(unset)} from the environment")
        return ""
    for variable in variables:
        draft.note(f"{place}: {variable[1]} is fixed at its default")
    return _ENVIRONMENT.sub(r"\2", statement)


def _type_of(given: _Parameter, place: str, draft: Draft) -> str:
    if given.type in ("map", "object"):
        return "any"
    if given.type == "array":
        element = _type_of(given.items, place, draft) if given.items else "any"
        return "list<any>" if element_type(element) else f"list<{element}>"
    return draft.typed(given.type, place).type


def _parameter(given: _Parameter, place: str, draft: Draft) -> Parameter:
    kind = _type_of(given, place, draft)
    parameter = parameter_of(kind)
    if given.type in ("map", "object"):
        parameter.type = ["object"]
        value_type = draft.typed(given.valueType, place).type
        is_typed = value_type != "any"
        parameter.additional_properties = parameter_of(value_type) if is_typed else True
    if given.items:
        parameter.items = _parameter(given.items, place, draft)
    parameter.description = given.description.strip() or None
    parameter.default = typed_value(given.default, kind, place, draft)
    parameter.minimum, parameter.maximum = given.minValue, given.maxValue
    if given.allowedValues:
        _allow(given.allowedValues, kind, parameter, place, draft)
    if given.excludedValues:
        draft.note(f"{place}: excludedValues, so nothing refuses them now")
    if given.embeddedBy:
        parameter.format = "embedding"
        draft.note(f"{place}: the model {given.embeddedBy}; give connect() an `embed`")
    if given.valueFromParam:
        draft.note(
            f"{place}: it copied {given.valueFromParam}; now the caller gives it"
        )
    return parameter


def _allow(
    values: list[Any], kind: str, parameter: Parameter, place: str, draft: Draft
) -> None:
    """Toolbox reads each allowed text as a regular expression for the whole value."""
    if kind == "string" and any(_REGEX_SYNTAX.search(str(value)) for value in values):
        parameter.pattern = f"^(?:{'|'.join(map(str, values))})$"
    elif kind in ("string", "integer", "float", "boolean"):
        members = [typed_value(value, kind, place, draft) for value in values]
        parameter.enum = [member for member in members if member is not None] or None
    else:
        draft.note(f"{place}: allowedValues on a whole list or map")
