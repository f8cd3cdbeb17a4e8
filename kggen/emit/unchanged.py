"""Skips rendering when a folder already holds what these inputs gave before.

What gave what is kept in the user's cache, since a stamp in the package would change
with every release of kggen.
"""

import json
import os
from contextlib import suppress
from importlib.metadata import version
from importlib.resources import files
from pathlib import Path

import platformdirs

from kggen.compiler import Compilation
from kggen.emit.folder import Folder, digest


def package_files(compilation: Compilation, folder: Folder) -> dict[str, str]:
    cache = os.environ.get("KGGEN_CACHE") or platformdirs.user_cache_dir("kggen")
    memo = Path(cache, "builds", _inputs(compilation))
    present = folder.recorded_files()
    with suppress(OSError):
        if memo.read_bytes() == _outputs(present):
            return present

    from kggen.emit.package import render_package  # imports black, which is slow

    rendered = render_package(compilation)
    with suppress(OSError):
        memo.parent.mkdir(parents=True, exist_ok=True)
        memo.write_bytes(_outputs(rendered))
    return rendered


def _outputs(package: dict[str, str]) -> bytes:
    return digest(
        json.dumps([(path, digest(text)) for path, text in package.items()])
    ).encode()


def _inputs(compilation: Compilation) -> str:
    roots = [Path(str(files(package))) for package in ("kggen", "kggen.templates")]
    own = sorted(
        {f for root in roots for f in root.rglob("*") if f.suffix in (".py", ".jinja")}
    )
    parts = [
        compilation.manifest.model_dump_json(exclude_unset=True),
        *(f"{tool.name} {tool.cypher}" for tool in compilation.tools),
        *(version(name) for name in ("black", "datamodel-code-generator", "jinja2")),
        *(file.read_text(encoding="utf-8") for file in own),
    ]
    return digest("\0".join(parts))
