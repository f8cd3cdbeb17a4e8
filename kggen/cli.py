"""The `kggen` command."""

import argparse
import io
import sys
from collections.abc import Sequence

from kggen.commands import build, check, diff, init, schema, verify
from kggen.runtime.errors import ToolError

COMMANDS = (init, build, check, verify, diff, schema)


def main(arguments: Sequence[str] | None = None) -> int:
    parser = argparse.ArgumentParser(
        prog="kggen", description="Compile a graph schema into tools for LLM agents."
    )
    commands = parser.add_subparsers(required=True, metavar="COMMAND")
    for command in COMMANDS:
        name = command.__name__.rpartition(".")[2]
        about = (command.__doc__ or "").partition("\n")[0]
        subparser = commands.add_parser(name, help=about, description=about)
        subparser.set_defaults(run=command.run)
        command.configure(subparser)
    options = parser.parse_args(arguments)
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # for an ASCII-only terminal
    try:
        status: int = options.run(options)
    except (ToolError, OSError) as error:
        print(f"error: {error}", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        return 130
    return status
