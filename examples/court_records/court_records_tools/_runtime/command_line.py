"""`python -m` for a generated package."""

import argparse
import io
import json
import sys
from collections.abc import Callable
from importlib import import_module
from typing import Any

from .errors import ToolError
from .specs import FORMATS


def main(package: str) -> int:
    options = _parser(package).parse_args()
    run: Callable[[Any, argparse.Namespace], int] = options.run
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # for an ASCII-only terminal
    try:
        return run(import_module(package), options)
    except (ToolError, ValueError, OSError) as error:
        print(f"error: {error}", file=sys.stderr)
        return 1


def _parser(package: str) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog=f"python -m {package}")
    about_db = "a Neo4j address or a .kgl file; the default is $NEO4J_URI"
    parser.add_argument("--db", metavar="ADDRESS", help=about_db)
    commands = parser.add_subparsers(required=True, metavar="COMMAND")

    def command(name: str, run: Any, about: str) -> argparse.ArgumentParser:
        added = commands.add_parser(name, help=about, description=about)
        added.set_defaults(run=run, toolset=None, read_only=False, hook=[])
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
    _add_graph_options(call)

    setup = command("setup", _setup, "create the missing constraints and indexes")
    setup.add_argument("--dry-run", action="store_true")

    serve = command("serve", _serve, "serve the tools over MCP, by default on stdio")
    _add_graph_options(serve)
    _add_server_options(serve)
    return parser


def _add_graph_options(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    pairs: dict[str, Any] = {"action": "append", "type": _binding, "default": []}
    add("--toolset", metavar="NAME", help="offer only this set of the manifest's")
    add("--read-only", action="store_true", help="offer no tool that writes")
    add("--bind", **pairs, metavar="NAME=VALUE", help="give a bound parameter")
    add("--hook", **pairs, metavar="NAME=MODULE:FUNCTION", help="such as embed=app:f")


def _add_server_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--log", action="store_true", help="log each call to stderr")
    parser.add_argument(
        "--print-config",
        nargs="?",
        const="mcp",
        choices=("mcp", "vscode"),
        help="print an MCP client's configuration for these options, and exit",
    )
    about = "Any address but loopback needs a token in $MCP_BEARER_TOKEN."
    add = parser.add_argument_group("HTTP", about).add_argument
    several: dict[str, Any] = {"action": "append", "default": []}
    add("--http", action="store_true", help="serve streamable HTTP at /mcp")
    add("--host", help="the default is 127.0.0.1")
    add("--port", type=int, help="the default is 8000, and 0 picks a free one")
    add("--allow-host", **several, metavar="NAME", help="accept this Host header")
    add("--allow-origin", **several, metavar="URL", help="accept this Origin header")


def _binding(text: str) -> tuple[str, str]:
    name, equals, value = text.partition("=")
    if not equals:
        raise argparse.ArgumentTypeError("expected NAME=VALUE")
    return name, value


def _connect(package: Any, options: argparse.Namespace) -> Any:
    from .command_options import connect_options

    return package.connect(options.db, **connect_options(options))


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
    from .command_options import bound_view

    arguments = options.arguments
    if arguments == "-":
        arguments = sys.stdin.buffer.read().decode("utf-8-sig")
    with _connect(package, options) as graph:
        called = {options.name} & set(graph.tool_names)
        result = bound_view(graph, options.bind, called).call(options.name, arguments)
    if not result.ok:
        print(result.text, file=sys.stderr)
        return 1
    print(json.dumps(result.rows, indent=2) if options.json else result.text)
    return 0


def _serve(package: Any, options: argparse.Namespace) -> int:
    from .serve.command import serve

    return serve(package, options)


def _setup(package: Any, options: argparse.Namespace) -> int:
    with _connect(package, options) as graph:
        statements = graph.setup(dry_run=options.dry_run)
    print(
        "\n".join(f"{statement};" for statement in statements) or "Nothing is missing."
    )
    return 0
