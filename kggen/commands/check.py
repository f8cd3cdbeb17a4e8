"""Report a manifest's problems, and write nothing."""

import argparse
import sys
from pathlib import Path

from kggen.diagnostics import FORMATS, Diagnostic


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("manifest", type=Path)
    parser.add_argument("--format", choices=FORMATS, default="text")


def run(options: argparse.Namespace) -> int:
    from kggen.compiler import compile_manifest

    compilation = compile_manifest(options.manifest)
    show(compilation.diagnostics, options.format)
    if compilation.ok and options.format == "text":
        print(f"{options.manifest}: {len(compilation.tools)} tool(s), no errors")
    return 0 if compilation.ok else 1


def show(diagnostics: list[Diagnostic], format: str) -> None:
    """For people on standard error, and for programs on standard output."""
    if text := FORMATS[format](diagnostics):
        print(text, file=sys.stderr if format == "text" else sys.stdout)
