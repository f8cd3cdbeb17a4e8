"""Compare a manifest with a live database, without writing to it."""

import argparse
import sys
from pathlib import Path

from kggen.commands.surveying import add_survey_options, progress_lines
from kggen.diagnostics import FORMATS, Diagnostic, has_errors


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("manifest", type=Path)
    parser.add_argument(
        "--db",
        metavar="ADDRESS",
        help="a Neo4j address or a .kgl file; default: $NEO4J_URI",
    )
    parser.add_argument("--format", choices=FORMATS, default="text")
    parser.add_argument(
        "--allow-undeclared",
        action="store_true",
        help="only warn of what the database has and the manifest leaves out",
    )
    add_survey_options(parser, sample="all")


def run(options: argparse.Namespace) -> int:
    from kggen.compare.verification import verify
    from kggen.compiler import compile_manifest
    from kggen.manifest.document import Document
    from kggen.survey.database import open_database

    compilation = compile_manifest(options.manifest)
    if not compilation.ok:
        return _report(compilation.diagnostics, options, "The manifest has errors.")
    with (
        open_database(options.db, options.database) as database,
        progress_lines() as progress,
    ):
        result = verify(
            compilation,
            Document.read(options.manifest),
            database,
            sample=options.sample,
            allow_undeclared=options.allow_undeclared,
            progress=progress,
        )
    errors = sum(found.severity == "error" for found in result.diagnostics)
    verdict = f"{errors} difference(s)" if errors else "No drift"
    return _report(result.diagnostics, options, f"{verdict}. Checked {result.scope}.")


def _report(
    diagnostics: list[Diagnostic], options: argparse.Namespace, summary: str
) -> int:
    if text := FORMATS[options.format](diagnostics):
        print(text)
    print(summary, file=sys.stdout if options.format == "text" else sys.stderr)
    return int(has_errors(diagnostics))
