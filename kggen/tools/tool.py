"""What a tool is once compiled. Generated and hand-written tools look the same."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple

from kggen.manifest.document import Document
from kggen.manifest.graph import Graph
from kggen.manifest.model import Manifest
from kggen.runtime.catalog import Limits
from kggen.runtime.indexes import Index
from kggen.runtime.statements import Statements
from kggen.tools.shapes import Shape

# In a tool's plan, this stands for the statements whose owner is the tool.
OWN_STATEMENTS = Statements(__file__)


class Statement(NamedTuple):
    """Frozen Cypher, in the file of a label, a relationship type or a tool."""

    folder: Literal["nodes", "relationships", "tools"]
    owner: str
    name: str
    cypher: str


class ModelOf(NamedTuple):
    """In a tool's plan, this stands for a Pydantic model of the shape."""

    name: str
    shape: Shape


@dataclass(frozen=True, kw_only=True)
class Tool:
    name: str
    description: str
    arguments: Shape
    plan: Any
    """A function or an object of `kggen.runtime`, which is written out as source."""
    row: Shape | None = None
    """None when the columns are not known until the call."""
    rows_are_nodes: bool = False
    """Each row is a node of the `label` argument."""
    writes: bool = False
    destructive: bool = False
    idempotent: bool = True
    statements: Callable[[], Iterable[Statement]] = tuple
    """Rendered on demand, since only a build that writes files needs them."""
    cypher: str | None = None
    """The statement of a hand-written tool, as it runs."""
    csv: bool = False
    """That statement ended in FORMAT CSV."""
    bound: tuple[str, ...] = ()
    indexes: tuple[Index, ...] = ()
    """What it needs `setup` to create, beyond the manifest's own."""
    limits: Limits | None = None
    guidance: str = ""
    """What the system prompt says about using it."""
    files: Mapping[str, str] = field(default_factory=dict)
    """Data files that it reads from the package."""


@dataclass(frozen=True)
class Context:
    """What tools are compiled from. Problems are reported to `document`."""

    manifest: Manifest
    graph: Graph
    limits: Limits
    document: Document
    generated: tuple[str, ...] = ()
    """The names that `generate` stands for."""


class Need(NamedTuple):
    what: str
    is_met: Callable[[Context], object]


class Recipe(NamedTuple):
    """How to generate one tool. The function's name is the tool's."""

    build: Callable[[Context], Tool]
    group: str | None
    need: Need | None = None


NODES = Need("`nodes`", lambda context: context.graph.labels)
RELATIONSHIPS = Need("`relationships`", lambda context: context.graph.relationships)
