"""A package's dispatch tables. Each entry's module is imported on first use."""

from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass, field
from importlib import import_module
from typing import TYPE_CHECKING, Any, NamedTuple

from .errors import ToolError, choices, shorten

if TYPE_CHECKING:
    from pydantic import BaseModel

    from .indexes import Index
    from .plan import Plan
    from .results import Answer
    from .tables import NodeTable, RelationshipTable


class Limits(NamedTuple):
    default_rows: int
    max_rows: int
    max_depth: int
    max_items: int
    max_bytes: int
    timeout_s: float


@dataclass(frozen=True)
class Tool:
    arguments: "type[BaseModel]"
    plan: "Callable[[Call, Any], Plan[Answer]]"
    limits: Limits | None = None


@dataclass(frozen=True)
class Catalog:
    """`tools`, `labels` and `relationships` give the module of each name."""

    package: str
    limits: Limits
    tools: Mapping[str, str]
    toolsets: Mapping[str, Collection[str]]
    labels: Mapping[str, str] = field(default_factory=dict)
    relationships: Mapping[str, str] = field(default_factory=dict)
    bound: Collection[str] = ()
    vectors: Mapping[str, Collection[int]] = field(default_factory=dict)
    """The dimensions of the vector properties, by name."""
    _loaded: dict[tuple[str, str], Any] = field(default_factory=dict, repr=False)

    def tool(self, name: str, offered: Collection[str]) -> Tool:
        if not isinstance(name, str) or name not in offered:
            name = shorten(str(name), 70)
            message = f'There is no tool "{name}". {choices(name, offered)}'
            raise ToolError("unknown-tool", message)
        tool: Tool = self._load(f"tools.{self.tools[name]}", "TOOL")
        return tool

    def node(self, label: str) -> "NodeTable":
        table: NodeTable = self._load(f"nodes.{self.labels[label]}", "TABLE")
        return table

    def relationship(self, name: str) -> "RelationshipTable":
        module = f"relationships.{self.relationships[name]}"
        table: RelationshipTable = self._load(module, "TABLE")
        return table

    def indexes(self) -> "tuple[Index, ...]":
        indexes: tuple[Index, ...] = self._load("indexes", "INDEXES")
        return indexes

    def _load(self, module: str, name: str) -> Any:
        if (module, name) not in self._loaded:
            imported = import_module(f"{self.package}.{module}")
            self._loaded[module, name] = getattr(imported, name)
        return self._loaded[module, name]


@dataclass(slots=True)
class Call:
    """What a tool knows of the call that it serves."""

    catalog: Catalog
    limits: Limits
    bound: Mapping[str, Any]
    hooks: Mapping[str, Any]
    embedded: bool = False
    typed: bool = False
    """It comes from a typed method."""
    bare: bool = False
    """The caller will run the statement itself."""
    resources: dict[str, Any] = field(default_factory=dict)
    """What tools keep between calls. The graph closes each when it closes."""

    def page_size(self, limit: int | None) -> int:
        usual = self.limits.max_rows if self.typed else self.limits.default_rows
        return min(limit or usual, self.limits.max_rows)

    def fetch_size(self, page_size: int) -> int:
        """One row more than is shown tells whether there are more."""
        return page_size if self.bare else page_size + 1
