"""Start a manifest from a database or from other tools' files."""

import argparse
import sys
from pathlib import Path

from kggen.commands.surveying import add_survey_options, progress_lines
from kggen.diagnostics import as_text
from kggen.printable import printable
from kggen.runtime.errors import ToolError


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--from",
        dest="sources",
        action="append",
        required=True,
        metavar="SOURCE",
        help="a Neo4j address, a .kgl file, a schema or tool file, or module:attribute; "
        "repeat it to join several",
    )
    parser.add_argument("-o", "--output", type=Path, default=Path("schema.yaml"))
    parser.add_argument("--force", action="store_true", help="replace an existing file")
    add_survey_options(parser, sample="10000")


def run(options: argparse.Namespace) -> int:
    from kggen.compiler import compile_manifest
    from kggen.importers.sources import import_sources

    output: Path = options.output
    if output.exists() and any(
        Path(source).exists() and output.samefile(source) for source in options.sources
    ):
        raise ToolError("refused", f"{output} is a source; choose another name with -o")
    with progress_lines() as progress:
        imported = import_sources(
            options.sources,
            sample=options.sample,
            database_name=options.database,
            progress=progress,
        )
    _write(output, imported.text.encode(), options.force)
    for note in imported.notes:
        print(f"note: {printable(note)}", file=sys.stderr)
    compilation = compile_manifest(output)
    if compilation.diagnostics:
        print(as_text(compilation.diagnostics), file=sys.stderr)
    manifest = imported.manifest
    print(
        f"Wrote {output}: {len(manifest.nodes)} label(s), {len(manifest.relationships)} "
        f"relationship type(s), {len(manifest.tools)} hand-written tool(s)."
    )
    step = "Next" if compilation.ok else "Correct the errors above, then"
    print(f"{step}: kggen build {output} -o mytools/")
    return 0 if compilation.ok else 1


def _write(output: Path, content: bytes, force: bool) -> None:
    if output.exists() and not force and output.read_bytes() != content:
        advice = "choose another name with -o, or replace it with --force"
        raise ToolError("refused", f"{output} already exists; {advice}")
    output.parent.mkdir(parents=True, exist_ok=True)
    output.write_bytes(content)
