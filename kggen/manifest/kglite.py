"""Reads a KGLite manifest as one of kggen's, and warns of each key that has no effect."""

import os
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from kggen.manifest.document import Document, Location
from kggen.manifest.fields import as_flag, suggest
from kggen.manifest.kglite_model import CsvServer, Extensions
from kggen.manifest.model import HandwrittenTool, Manifest
from kggen.manifest.parameters import Parameter

GROUP = "kglite"

_NO_EMBEDDER = "pass `embed` to connect(), and use a vector property"
_READ_ONLY = "cypher_query only reads; add a tool with `writes: true`"
_RECIPES_ARE_TOOLS = "each query of a recipe is a tool of its own"
_FILES_END = "a CSV file has no name on disk, and ends with close() or the process"
_INSTEAD = {
    "embedder": _NO_EMBEDDER,
    "env_file": "set the variables where the program starts",
    "skills": "move what the model must know to `instructions`",
    "workspace": "connect to a saved graph, and name its files with `source_root`",
    "trust.allow_embedder": _NO_EMBEDDER,
    "builtins.save_graph": "a tool's write is saved as it is made",
    "builtins.temp_cleanup": _FILES_END,
    "extensions.embedder": _NO_EMBEDDER,
    "extensions.writable": _READ_ONLY,
    "extensions.write_scope": _READ_ONLY,
    "extensions.recipe_catalog": _RECIPES_ARE_TOOLS,
    "extensions.recipe_tools": _RECIPES_ARE_TOOLS,
    "extensions.value_codecs": "values go in and out as stored; convert them in Cypher",
    "extensions.csv_http_server.dir": _FILES_END,
    "extensions.csv_http_server.cors_origin": "no web page may read a CSV file",
}


def is_kglite(document: Document) -> bool:
    """Whether the file follows KGLite's naming convention, or asks for its tools."""
    asked = document.data.get("generate") if isinstance(document.data, dict) else None
    return document.path.stem.endswith("_mcp") or GROUP in (
        asked if isinstance(asked, list) else [asked]
    )


def warn_unsupported(document: Document, at: Location, name: str, advice: str) -> None:
    message = f"`{name}` has no effect in kggen"
    document.report(
        at, "unsupported-key", message, advice, on_key=True, severity="warning"
    )


def expand_parameter_maps(document: Document) -> None:
    """KGLite takes any map as `parameters`, so some manifests list them by name."""
    tools = document.data.get("tools")
    moves: dict[Location, Location] = {}
    for index, tool in enumerate(tools if isinstance(tools, list) else ()):
        listed = tool.get("parameters") if isinstance(tool, dict) else None
        if not isinstance(listed, dict) or not listed or "properties" in listed:
            continue
        if all(isinstance(declared, dict) for declared in listed.values()):
            flags = {name: p.pop("required", None) for name, p in listed.items()}
            required = [name for name, flag in flags.items() if as_flag(flag) is True]
            tool["parameters"] = {"properties": listed, "required": required or None}
            at = ("tools", index, "parameters")
            moves |= {(*at, name): (*at, "properties", name) for name in listed}
    document.move_all(moves)


def adopt(manifest: Manifest, document: Document) -> None:
    """Leaves recipes among `tools`, and every source root in `source_roots`."""
    for at in _unsupported(manifest):
        name = ".".join(at)
        advice = _INSTEAD.get(name, "only KGLite's own server reads it")
        if name not in _INSTEAD and at[:-1] == ("extensions",):
            advice = suggest(at[-1], Extensions.model_fields, advice)
        warn_unsupported(document, at, name, advice)
    _add_recipes(manifest, document)
    _gather_roots(manifest, document)
    for index, written in enumerate(manifest.tools):
        _check_kind(written, ("tools", index), document)
        if written.parameters and is_kglite(document):
            _settle_types(written.parameters, ("tools", index, "parameters"), document)


def roots_from(package: Path, manifest: Path, roots: list[str]) -> list[str]:
    """Each relative root as the package reaches it, so that the two can move together."""

    def rebased(root: str) -> str:
        folder = manifest.parent.resolve() / root
        if os.path.isabs(root) or folder.drive != package.resolve().drive:
            return folder.as_posix()
        return Path(os.path.relpath(folder, package.resolve())).as_posix()

    return [rebased(root) for root in roots]


def _unsupported(manifest: Manifest) -> Iterator[tuple[str, ...]]:
    server = manifest.extensions.csv_http_server
    top = ("embedder", "env_file", "skills", "workspace")
    holders: dict[tuple[str, ...], dict[str, Any] | None] = {
        (): {key: getattr(manifest, key) for key in top},
        ("trust",): manifest.trust,
        ("builtins",): manifest.builtins,
        ("extensions",): manifest.extensions.model_extra,
        ("extensions", "csv_http_server"): (
            server.model_extra if isinstance(server, CsvServer) else None
        ),
    }
    for at, entries in holders.items():
        for key, value in (entries or {}).items():
            # What is switched off is off in kggen too, unless it is on by default.
            is_off = as_flag(value) is False and key not in ("recipe_tools", "enabled")
            if value is not None and not is_off:
                yield (*at, key)


def _add_recipes(manifest: Manifest, document: Document) -> None:
    moves: dict[Location, Location] = {}
    for recipe_name, recipe in manifest.extensions.cypher_recipes.items():
        for name, query in recipe.queries.items():
            at = ("extensions", "cypher_recipes", recipe_name, "queries", name)
            place = ("tools", len(manifest.tools))
            moves |= {at: place, (*at, "tool"): (*place, "name")}
            query.tool = query.tool or f"{recipe_name}_{name}"
            written = HandwrittenTool(name=query.tool, description=query.description)
            written.cypher, written.parameters = query.cypher, query.parameters
            manifest.tools.append(written)
    document.move_all(moves)


def _gather_roots(manifest: Manifest, document: Document) -> None:
    roots: dict[Location, str] = {
        ("source_roots", index): root
        for index, root in enumerate(manifest.source_roots)
    }
    if manifest.source_root is not None:
        if roots:
            message = "a manifest has `source_root` or `source_roots`, not both"
            document.report(("source_root",), "invalid-value", message, "keep one")
        roots = {("source_root",): manifest.source_root}
    # A manifest written on Windows must build everywhere.
    roots = {at: root.replace("\\", "/") for at, root in roots.items()}
    for at, root in roots.items():
        if not root.strip() or "\0" in root:
            advice = 'write a folder, or "." for the manifest\'s own'
            document.report(at, "invalid-value", "this is not a path", advice)
        elif not os.path.isdir(document.path.parent / root):
            message = f'there is no folder "{root}" to read sources from'
            advice = "paths start at the manifest's folder"
            document.report(at, "missing-folder", message, advice, severity="warning")
    manifest.source_root = None
    manifest.source_roots = list(dict.fromkeys(roots.values()))


def _check_kind(written: HandwrittenTool, at: Location, document: Document) -> None:
    """An entry of `tools` is Cypher, Python, or a change to a bundled tool."""
    given = written.model_fields_set
    if written.bundled is not None:
        stray = given - {"bundled", "hidden", "rename", "description"}
        problem = "does not go with `bundled`"
    elif written.python is not None:
        advice = f'the tool "{written.name}" is left out, as it is in KGLite'
        warn_unsupported(document, (*at, "python"), "python", advice)
        stray, problem = given & {"cypher", "cypher_file"}, "does not go with `python`"
    else:
        stray = given & {"hidden", "rename", "function"}
        problem = "does not go with a Cypher tool"
    for key in stray:
        message = f"`{key}` {problem}"
        document.report((*at, key), "invalid-value", message, "remove it", on_key=True)


def _settle_types(declared: Parameter, at: Location, document: Document) -> None:
    """KGLite allows several types for a parameter, and vendors' strict specs do not."""
    if "number" in declared.type:
        declared.type = [name for name in declared.type if name != "integer"]
    if len(set(declared.type) - {"null"}) > 1:
        advice = "with several types, the statement decides which it takes"
        warn_unsupported(document, (*at, "type"), "type", advice)
        declared.type = [name for name in declared.type if name == "null"]
    for name, inner in declared.properties.items():
        _settle_types(inner, (*at, "properties", name), document)
    if declared.items:
        _settle_types(declared.items, (*at, "items"), document)
