"""How a KGLite manifest hides, renames and describes tools."""

from dataclasses import replace

from kggen.manifest.document import Location
from kggen.manifest.fields import suggest
from kggen.manifest.model import HandwrittenTool, Manifest
from kggen.tools import kglite, source_files
from kggen.tools.raw_cypher import ALLOW_WRITES
from kggen.tools.tool import Context, Tool

_BUNDLED = [r.build.__name__ for r in (*kglite.RECIPES, *source_files.RECIPES)]
_RUNS_RECIPES = "run_recipe_query"
_RECIPE_TOOLS = ("list_recipe_queries", _RUNS_RECIPES)
_ONLY_IN_KGLITE = (
    *_RECIPE_TOOLS,
    *("create_graph", "load_graph", "reload_graph", "save_graph", "save_graph_as"),
    *("expand_response", "explore", "fetch_images", "read_code_source", "skill"),
    *("github_api", "github_issues", "screen_stargazers"),
    *("repo_management", "set_root_dir"),
)

Overrides = dict[str, tuple[HandwrittenTool, Location]]


def read_overrides(context: Context) -> Overrides:
    """The `bundled` entries of `tools`, by the tool that each changes."""
    found: Overrides = {}
    document = context.document
    for index, entry in enumerate(context.manifest.tools):
        name, at = entry.bundled, ("tools", index, "bundled")
        if name is None:
            continue
        if name not in (*_BUNDLED, *_ONLY_IN_KGLITE):
            advice = suggest(name, _BUNDLED, f"use one of {', '.join(_BUNDLED)}")
            message = f'there is no bundled tool "{name}"'
            document.report(at, "unknown-tool", message, advice)
        elif name in found:
            line = document.position(found[name][1]).line
            message = f'"{name}" is already changed on line {line}'
            document.report(at, "duplicate-name", message, "join the two entries")
        else:
            found[name] = entry, at[:-1]
            if name not in context.generated and not entry.hidden:
                _warn_absent(name, at, context)
    return found


def is_offered(name: str, manifest: Manifest, overrides: Overrides) -> bool:
    """Whether a tool survives `hidden` and `tools_allow`, which knows it as renamed."""
    entry = overrides[name][0] if name in overrides else HandwrittenTool()
    allowed = manifest.extensions.tools_allow
    if name == ALLOW_WRITES:  # a switch, and no tool
        return True
    return not entry.hidden and (allowed is None or (entry.rename or name) in allowed)


def overridden(tool: Tool, overrides: Overrides) -> Tool:
    if tool.name not in overrides:
        return tool
    entry, _ = overrides[tool.name]
    description = (entry.description or "").strip() or tool.description
    return replace(tool, name=entry.rename or tool.name, description=description)


def offered_handwritten(
    tools: list[Tool], manifest: Manifest, overrides: Overrides
) -> list[Tool]:
    """A recipe's description goes to the prompt, once for all of its tools."""
    allowed = manifest.extensions.tools_allow
    names = {t.name for t in tools} if allowed is None else set(allowed)
    runs_recipes = is_offered(_RUNS_RECIPES, manifest, overrides)
    guidance: dict[str, str] = {}
    for recipe in manifest.extensions.cypher_recipes.values():
        own = [query.tool or "" for query in recipe.queries.values()]
        names.update(own if runs_recipes else ())
        if about := (recipe.description or "").strip():
            shown = ", ".join(name for name in own if name in names)
            guidance |= dict.fromkeys(own, f"{shown}: {about}")
    return [
        replace(tool, guidance=guidance.get(tool.name, tool.guidance))
        for tool in tools
        if tool.name in names
    ]


def check_allow_list(context: Context, known: list[str]) -> None:
    for index, name in enumerate(context.manifest.extensions.tools_allow or ()):
        if name not in known and name not in _RECIPE_TOOLS:
            _warn_absent(name, ("extensions", "tools_allow", index), context)


def _warn_absent(name: str, at: Location, context: Context) -> None:
    advice = "check its name, `generate` and `source_root`"
    if name in _ONLY_IN_KGLITE:
        advice = "only KGLite's own server has it"
    message = f'the package has no tool "{name}", so this has no effect'
    context.document.report(at, "unsupported-key", message, advice, severity="warning")
