"""The manifest, section by section.

Every field has a default, so that one faulty value need not hide the other problems.
`rules` reports what is missing.
"""

from typing import Annotated, Any

from pydantic import BeforeValidator, Field

from kggen.manifest.fields import (
    Count,
    FlagOrName,
    Names,
    Number,
    OneOrMany,
    Positive,
    Section,
    TypeName,
)
from kggen.manifest.kglite_model import Extensions
from kggen.manifest.parameters import Parameter

_WARNS = Field(description="KGLite's. It has no effect in kggen, which warns of it.")


class Property(Section):
    type: TypeName = "any"
    description: str | None = None
    required: bool = False
    default: Any = None
    """Written when a node or relationship is created without this property."""
    unique: bool = False
    index: FlagOrName = False
    """True, or the name of an index that already exists."""
    fulltext: FlagOrName = False
    """True, or the name of a full-text index that already exists."""
    hidden: bool = False
    """No generated tool reads, filters, sorts or writes it."""
    enum: Annotated[list[Any], Field(min_length=1)] | None = None
    minimum: Number | None = None
    maximum: Number | None = None
    min_length: Count | None = None
    max_length: Count | None = None
    pattern: str | None = None
    dimensions: Annotated[int, Field(ge=1, le=4096)] | None = None
    """The length of a vector."""
    embeds: str | None = None
    """The text property that a vector is made from; writes keep it current."""


def _expand_short_form(value: Any) -> Any:
    return {"type": value} if isinstance(value, str) else value


Properties = dict[
    str,
    Annotated[
        Property,
        BeforeValidator(_expand_short_form, json_schema_input_type=TypeName | Property),
    ],
]


class Node(Section):
    description: str | None = None
    extends: str | None = None
    """A label whose key, properties and relationships this one inherits."""
    key: Names = []
    """The properties that identify a node. They are required and, together, unique."""
    properties: Annotated[Properties, Field(max_length=1000)] = {}


class Relationship(Section):
    description: str | None = None
    source: Annotated[str | None, Field(alias="from")] = None
    target: Annotated[str | None, Field(alias="to")] = None
    pairs: list[tuple[str, str]] = []
    """Several [from, to] pairs, instead of `from` and `to`."""
    properties: Annotated[Properties, Field(max_length=1000)] = {}
    aliases: Names = []
    """Other words for this predicate, which the fact tools accept."""


class Limits(Section):
    default_rows: Positive = 25
    max_rows: Positive = 200
    max_depth: Annotated[int, Field(ge=1, le=100)] = 6
    max_items: Positive = 10_000
    max_bytes: Annotated[int, Field(ge=200)] = 16_000
    timeout_s: Annotated[Number, Field(gt=0, le=86_400)] = 30


class HandwrittenTool(Section):
    name: str = ""
    description: str | None = None
    cypher: str | None = None
    cypher_file: str | None = None
    """A path from the manifest's folder, instead of `cypher`."""
    parameters: Parameter | None = None
    """A JSON Schema object. What it leaves out is inferred from the statement."""
    writes: bool = False
    """Needed for any statement that writes."""
    bound: Names = []
    """Parameters that the host program gives; the model never sees them."""
    paged: bool = False
    """Adds an `offset` argument. The statement needs ORDER BY."""
    limits: Limits = Limits()
    ignore: Names = []
    """Diagnostic codes to waive for this tool."""
    bundled: str | None = None
    """Instead of a statement: one of KGLite's tools, to hide, rename or describe."""
    hidden: bool = False
    """With `bundled`: leave that tool out."""
    rename: str | None = None
    """With `bundled`: another name for that tool."""
    python: str | None = None
    """KGLite's. Such a tool is left out, with a warning."""
    function: str | None = None
    """KGLite's, with `python`."""

    @property
    def is_cypher(self) -> bool:
        return self.bundled is None and self.python is None


class Entity(Section):
    label: str = ""
    name: str = "name"
    aliases: str | None = None
    """A list property that holds other names."""


class PredicateProperty(Section):
    relationship: str = ""
    property: str = ""


class Predicate(Section):
    description: str | None = None
    aliases: Names = []


class Temporal(Section):
    entity: Annotated[list[Entity], OneOrMany] = []
    valid_from: str = ""
    valid_to: str | None = None
    show: Names = []
    predicate: PredicateProperty | None = None
    """For graphs with one relationship type, whose property names the predicate."""
    predicates: dict[str, Predicate] = {}


class Manifest(Section):
    """A graph schema and the tools to compile for it."""

    name: str | None = None
    instructions: str | None = None
    """Opens the system prompt."""
    nodes: Annotated[dict[str, Node], Field(max_length=2000)] = {}
    relationships: Annotated[dict[str, Relationship], Field(max_length=5000)] = {}
    temporal: Temporal | None = None
    generate: Names | None = None
    """Groups (read, write, delete, kglite) or single tool names. The default is [read],
    or [kglite] in a file named *_mcp.yaml."""
    limits: Limits = Limits()
    allow_procedures: Names | None = None
    """What a model's own Cypher may call. The default is the index queries."""
    tools: Annotated[list[HandwrittenTool], Field(max_length=2000)] = []
    toolsets: dict[str, Names] = {}
    source_root: str | None = None
    """A folder, from the manifest's own, for read_source, grep and list_source."""
    source_roots: Names = []
    """Several folders, instead of `source_root`."""
    overview_prefix: str | None = None
    """Opens the answer of graph_overview."""
    extensions: Extensions = Extensions()
    trust: Annotated[dict[str, Any], _WARNS] = {}
    builtins: Annotated[dict[str, Any], _WARNS] = {}
    embedder: Annotated[Any, _WARNS] = None
    env_file: Annotated[Any, _WARNS] = None
    skills: Annotated[Any, _WARNS] = None
    workspace: Annotated[Any, _WARNS] = None
