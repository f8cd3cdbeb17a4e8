"""The `extensions` of a KGLite manifest. As in KGLite, an unknown one only warns."""

from typing import Annotated

from pydantic import ConfigDict, Field

from kggen.manifest.fields import Names, Section
from kggen.manifest.parameters import Parameter


class CsvServer(Section):
    model_config = ConfigDict(extra="allow")

    port: Annotated[int, Field(ge=0, le=65_535)] = 0
    """On 127.0.0.1. By default, or if this one is taken, the system chooses."""


class RecipeQuery(Section):
    description: str | None = None
    tool: str | None = None
    """The tool's name. The default is the recipe's name, `_` and the query's."""
    parameters: Parameter | None = None
    cypher: str | None = None


class CypherRecipe(Section):
    description: str | None = None
    queries: Annotated[dict[str, RecipeQuery], Field(max_length=2000)] = {}


class Extensions(Section):
    model_config = ConfigDict(extra="allow")

    csv_http_server: bool | CsvServer = False
    """Answer FORMAT CSV with a URL for the whole result, not with its first rows."""
    cypher_recipes: Annotated[dict[str, CypherRecipe], Field(max_length=2000)] = {}
    """Groups of queries. Each query becomes a tool."""
    tools_allow: Names | None = None
    """Leave out every tool but these."""
