"""Show what a new manifest changes for callers and for the database."""

import argparse
import json
import sys
from pathlib import Path

from kggen.diagnostics import FORMATS, Diagnostic, Position, as_github

_HEADINGS = {"breaking": "Breaks callers", "new": "New", "changed": "Changed"}


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("old", type=Path)
    parser.add_argument("new", type=Path)
    parser.add_argument("--format", choices=FORMATS, default="text")


def run(options: argparse.Namespace) -> int:
    from kggen.compare.changes import caller_changes, database_changes
    from kggen.compiler import compile_manifest

    old, new = compile_manifest(options.old), compile_manifest(options.new)
    if errors := [
        d for d in old.diagnostics + new.diagnostics if d.severity == "error"
    ]:
        stream = sys.stderr if options.format == "text" else sys.stdout
        print(FORMATS[options.format](errors), file=stream)
        return 1
    changes = caller_changes(old, new)
    report = {
        kind: [f"{c.subject} {c.message}" for c in changes if c.kind == kind]
        for kind in _HEADINGS
    }
    report["statements"], report["unneeded"] = database_changes(old, new)
    if options.format == "json":
        print(json.dumps(report, indent=2))
    else:
        print(_as_text(report))
    if options.format == "github" and report["breaking"]:
        at = Position(str(options.new))
        print(
            as_github(
                Diagnostic(at, "error", "breaking", b) for b in report["breaking"]
            )
        )
    return int(bool(report["breaking"]))


def _as_text(report: dict[str, list[str]]) -> str:
    sections = {heading: report[kind] for kind, heading in _HEADINGS.items()} | {
        "The database no longer needs": report["unneeded"],
        "The database needs": [f"{statement};" for statement in report["statements"]],
    }
    blocks = [
        "\n  ".join([f"{heading}:", *lines])
        for heading, lines in sections.items()
        if lines
    ]
    return "\n\n".join(blocks) or "Nothing changes for callers or for the database."
