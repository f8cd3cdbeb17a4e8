"""`python -m` for a generated package."""

import argparse
import json
import sys
from collections.abc import Callable
from importlib import import_module
from typing import Any

from .engines import environment_login
from .errors import ToolError
from .specs import FORMATS


def main(package: str) -> int:
    options = _parser(package).parse_args()
    run: Callable[[Any, argparse.Namespace], int] = options.run
    try:
        return run(import_module(package), options)
    except (ToolError, ValueError) as error:
        print(f"error: {error}", file=sys.stderr)
        return 1


def _parser(package: str) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog=f"python -m {package}")
    about_db = "a Neo4j address or a .kgl file; the default is $NEO4J_URI"
    parser.add_argument("--db", metavar="ADDRESS", help=about_db)
    commands = parser.add_subparsers(required=True, metavar="COMMAND")

    def command(name: str, run: Any, about: str) -> argparse.ArgumentParser:
        added = commands.add_parser(name, help=about, description=about)
        added.set_defaults(run=run, toolset=None, bind=[])
        added.add_argument(
            "--db", metavar="ADDRESS", help=about_db, default=argparse.SUPPRESS
        )
        return added

    tools = command("tools", _tools, "list the tools")
    tools.add_argument("--format", choices=FORMATS, help="print the specs instead")
    tools.add_argument("--toolset")

    call = command("call", _call, "run one tool")
    call.add_argument("name")
    call.add_argument(
        "arguments", nargs="?", metavar="JSON", help="- for standard input"
    )
    call.add_argument("--json", action="store_true", help="print the rows as JSON")
    call.add_argument("--bind", action="append", type=_binding, metavar="NAME=VALUE")

    setup = command("setup", _setup, "create the missing constraints and indexes")
    setup.add_argument("--dry-run", action="store_true")
    return parser


def _binding(text: str) -> tuple[str, str]:
    name, equals, value = text.partition("=")
    if not equals:
        raise argparse.ArgumentTypeError("expected NAME=VALUE")
    return name, value


def _connect(package: Any, options: argparse.Namespace) -> Any:
    return package.connect(options.db, toolset=options.toolset, **environment_login())


def _tools(package: Any, options: argparse.Namespace) -> int:
    specs = package.all_tool_specs(options.format or "mcp", toolset=options.toolset)
    if options.format:
        print(json.dumps(specs, indent=2))
        return 0
    width = max((len(spec["name"]) for spec in specs), default=0)
    for spec in specs:
        summary = " ".join(spec["description"].split()).partition(". ")[0]
        print(f"{spec['name']:{width}}  {summary.removesuffix('.')}")
    return 0


def _call(package: Any, options: argparse.Namespace) -> int:
    arguments = options.arguments
    if arguments == "-":
        arguments = sys.stdin.buffer.read().decode("utf-8-sig")
    with _connect(package, options) as graph:
        result = graph.bind(**dict(options.bind)).call(options.name, arguments)
    if not result.ok:
        print(result.text, file=sys.stderr)
        return 1
    print(json.dumps(result.rows, indent=2) if options.json else result.text)
    return 0


def _setup(package: Any, options: argparse.Namespace) -> int:
    with _connect(package, options) as graph:
        statements = graph.setup(dry_run=options.dry_run)
    print(
        "\n".join(f"{statement};" for statement in statements) or "Nothing is missing."
    )
    return 0
