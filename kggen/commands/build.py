"""Compile a manifest into a Python package."""

import argparse
import difflib
import json
import sys
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING

from kggen.commands import check

if TYPE_CHECKING:
    from kggen.emit.folder import Change

_DIFF_LINES_PER_FILE = 40
_CHARACTERS_PER_TOKEN = 4


def configure(parser: argparse.ArgumentParser) -> None:
    check.configure(parser)
    parser.add_argument("-o", "--output", type=Path, required=True, metavar="FOLDER")
    mode = parser.add_mutually_exclusive_group()
    mode.add_argument(
        "--check",
        action="store_true",
        help="write nothing; show how the package differs",
    )
    mode.add_argument("--watch", action="store_true", help="build again on each change")
    parser.add_argument(
        "--force",
        action="store_true",
        help="replace edited files, and ones that kggen did not write",
    )


def run(options: argparse.Namespace) -> int:
    sources = [options.manifest]
    if not options.watch:
        return _build(options, sources)

    from kggen.watch import watch

    watch(lambda: sources, lambda: _build(options, sources))
    return 0


def _build(options: argparse.Namespace, sources: list[Path]) -> int:
    """Leaves in `sources` the files that it read."""
    from kggen.compiler import compile_manifest
    from kggen.emit.folder import Folder, Refused
    from kggen.emit.unchanged import package_files
    from kggen.tools.source import cypher_path

    compilation = compile_manifest(options.manifest, options.output)
    sources[1:] = filter(
        None, (cypher_path(t, options.manifest) for t in compilation.manifest.tools)
    )
    check.show(compilation.diagnostics, options.format)
    if not compilation.ok:
        return 1
    # Standard output may be JSON for a program.
    out = sys.stderr if options.format == "json" else sys.stdout
    try:
        folder = Folder(options.output)
        files = package_files(compilation, folder)
        changes = folder.changes(files)
        if options.check:
            print(_differences(changes, options.output), file=out)
            return 1 if changes else 0
        folder.apply(changes, force=options.force)
    except Refused as refusal:
        print(f"error: {refusal}", file=sys.stderr)
        return 1
    state = f"Built {options.output}" if changes else f"{options.output} is up to date"
    print(f"{state}: {_summary(files)}", file=out, flush=True)
    return 0


def _summary(files: dict[str, str]) -> str:
    specs = json.loads(files["specs/openai.json"])
    names = ", ".join(spec["function"]["name"] for spec in specs)
    in_specs, in_prompt = (
        round(len(text) / _CHARACTERS_PER_TOKEN, -1)
        for text in (json.dumps(specs), files["specs/prompt.txt"])
    )
    return (
        f"{len(specs)} tool(s)\n  {names}\n"
        f"  about {in_specs:,.0f} tokens of specs and {in_prompt:,.0f} of prompt"
    )


def _differences(changes: "list[Change]", output: Path) -> str:
    if not changes:
        return f"{output} is up to date"
    lines = []
    for change in changes:
        if change.old is None or change.new is None:
            lines.append(
                f"{'missing' if change.old is None else 'stale'}: {change.path}"
            )
            continue
        lines.append(f"differs: {change.path}")
        if not change.path.startswith("."):
            diff = difflib.unified_diff(
                change.old.split("\n"), change.new.split("\n"), lineterm="", n=2
            )
            lines += (f"  {line}" for line in islice(diff, 2, _DIFF_LINES_PER_FILE))
    return "\n".join([*lines, f"{output} is out of date. Run kggen build."])
