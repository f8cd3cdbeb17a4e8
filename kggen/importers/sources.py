"""Tell what each `--from` names, read it, and write the one manifest."""

import importlib
import re
import runpy
import sys
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from kggen.importers import (
    arrows,
    context_graph,
    cypher_validator,
    data_importer,
    database,
    graph_schema,
    graphrag,
    langchain,
    python_models,
    toolbox,
)
from kggen.importers.draft import Draft
from kggen.importers.files import Source, read_source, unusable
from kggen.importers.finish import finish
from kggen.importers.validity import suggest_temporal
from kggen.importers.writer import Block, comment, write_manifest, write_map
from kggen.manifest.model import Manifest
from kggen.runtime.errors import listed
from kggen.survey.census import Progress
from kggen.survey.database import open_database

# A Data Importer model also holds an arrows drawing, so the order matters.
FORMATS = (
    langchain,
    graph_schema,
    data_importer,
    graphrag,
    context_graph,
    arrows,
    cypher_validator,
    toolbox,
)

_ATTRIBUTE = re.compile(r"(?P<module>.+\.py|[\w.]+):(?P<name>[^\W\d][\w.]*)")


@dataclass(frozen=True)
class Imported:
    manifest: Manifest
    notes: list[str]
    """What was not carried over, or only sampled or guessed."""
    text: str


def import_sources(
    sources: Sequence[str],
    *,
    sample: int | None = None,
    database_name: str | None = None,
    progress: Progress = lambda _: None,
) -> Imported:
    draft, origins = Draft(), []
    for source in sources:
        draft.next_source()
        if "://" in source or source.lower().endswith(".kgl"):
            with open_database(source, database_name) as opened:
                database.read(opened, sample, progress, draft)
            origins.append("Neo4j" if "://" in source else Path(source).name)
        elif (named := _ATTRIBUTE.fullmatch(source)) and not Path(source).exists():
            _read_object(_load(named["module"], named["name"]), source, draft)
            origins.append(Path(source).name)
        else:
            _read_data(read_source(_existing(source)), draft)
            origins.append(Path(source).name)
        if draft.unread:
            keys = listed(draft.unread, 1000)
            draft.note(f"these keys of {origins[-1]} have no place here: {keys}")
    manifest = finish(draft)
    if not (manifest.nodes or manifest.tools or manifest.generate):
        reasons = f": {listed(draft.notes, 600)}" if draft.notes else ""
        raise unusable(f"found no labels and no tools in {listed(origins)}{reasons}")
    return Imported(manifest, list(draft.notes), _text(draft, origins))


def _existing(source: str) -> Path:
    if not Path(source).exists():
        # What is not a path may be an address with a password in it.
        shown = source.rpartition("@")[2]
        forms = "a file, neo4j://host:7687, a .kgl file or module:attribute"
        raise unusable(f"{shown} does not exist; --from takes {forms}")
    return Path(source)


def _read_data(source: Source, draft: Draft) -> None:
    for candidate in FORMATS:
        if candidate.recognises(source):
            candidate.read(source, draft)
            return
    # Such as the settings of a neo4j-graphrag pipeline.
    for key in ("schema", "structured_schema"):
        if source.has(key) and isinstance(source.data[key], dict):
            draft.unread |= dict.fromkeys(
                other for other in source.data if other != key
            )
            _read_data(Source(source.path, source.data[key]), draft)
            return
    names = ", ".join(candidate.NAME for candidate in FORMATS)
    raise unusable(f"{source.path} is in no format that init reads: {names}")


def _load(module: str, name: str) -> Any:
    """Runs the user's code, as any import does."""
    is_file = module.endswith(".py")
    sys.path.insert(0, str(Path(module).parent if is_file else Path.cwd()))
    try:
        first, *rest = name.split(".")
        names = (
            runpy.run_path(module) if is_file else vars(importlib.import_module(module))
        )
        if first not in names:
            raise AttributeError(f"it has no {first}")
        value = names[first]
        for step in rest:
            value = getattr(value, step)
        return value
    except (Exception, SystemExit) as error:  # noqa: BLE001 (it may raise anything)
        reason = f"{type(error).__name__}: {error}".partition("\n")[0]
        raise unusable(f"cannot load {module}:{name}: {reason}") from None
    finally:
        del sys.path[0]


def _read_object(value: Any, name: str, draft: Draft) -> None:
    if models := python_models.models_in(value):
        python_models.read(models, draft)
    elif isinstance(value, dict):
        _read_data(Source(Path(name), value), draft)
    else:
        wanted = "a GraphSchema, a list of its models, or a dict in a known format"
        raise unusable(f"{name} is a {type(value).__name__}; it must be {wanted}")


def _text(draft: Draft, origins: list[str]) -> str:
    heading = comment(f"Started from {', '.join(origins)} by `kggen init`.")
    if draft.notes:
        heading += "#\n" + comment("Not carried over, or not certain:")
        heading += "".join(comment(f"- {note}", hanging="  ") for note in draft.notes)
    parts = [heading, write_manifest(draft.manifest, draft.remarks)]
    if temporal := suggest_temporal(draft):
        advice = (
            "These dates may say when facts held. Uncomment them for the fact tools."
        )
        lines = write_map({"temporal": Block(temporal)}).splitlines()
        parts.append(comment(advice) + "".join(f"# {line}\n" for line in lines))
    return "\n".join(parts)
