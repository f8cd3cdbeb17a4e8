"""`serve --print-config`: what an MCP client needs to start or reach the server."""

import argparse
import os
import sys
from pathlib import Path
from typing import Any

from .endpoint import TOKEN_VARIABLE, Endpoint


def client_config(
    package: Any, options: argparse.Namespace, endpoint: Endpoint | None
) -> dict[str, Any]:
    """Secrets are left as placeholders, since such files get pasted and committed."""
    entry = _remote(endpoint) if endpoint else _launched(package, options)
    section = "servers" if options.print_config == "vscode" else "mcpServers"
    return {section: {package.__name__.rpartition(".")[2]: entry}}


def _remote(endpoint: Endpoint) -> dict[str, Any]:
    entry: dict[str, Any] = {"type": "http", "url": endpoint.url}
    if endpoint.token:
        entry["headers"] = {"Authorization": f"Bearer <{TOKEN_VARIABLE}>"}
    return entry


def _launched(package: Any, options: argparse.Namespace) -> dict[str, Any]:
    """A client starts it in another folder, with next to no environment."""
    address, login = _database(options.db or os.environ.get("NEO4J_URI"))
    arguments = ["-m", package.__name__, "serve", "--db", address]
    if options.toolset:
        arguments += ["--toolset", options.toolset]
    arguments += ["--read-only"] * options.read_only + ["--log"] * options.log
    for flag, pairs in (("--bind", options.bind), ("--hook", options.hook)):
        for name, value in pairs:
            arguments += [flag, f"{name}={value}"]
    root = Path(package.__file__).absolute().parents[package.__name__.count(".") + 1]
    folders = [str(root), os.getcwd()] if options.hook else [str(root)]
    environment = {"PYTHONPATH": os.pathsep.join(dict.fromkeys(folders)), **login}
    variable = f"{package.__name__.rpartition('.')[2].upper()}_SOURCE_ROOT"
    if sources := os.environ.get(variable):
        roots = map(os.path.abspath, filter(None, sources.split(os.pathsep)))
        environment[variable] = os.pathsep.join(roots)
    command = {"type": "stdio", "command": sys.executable}
    return command | {"args": arguments, "env": environment}


def _database(address: str | None) -> tuple[str, dict[str, str]]:
    if not address:
        raise ValueError("no database is named: give --db, or set NEO4J_URI")
    scheme, is_server, rest = address.partition("://")
    if not is_server:
        return address if address == ":memory:" else os.path.abspath(address), {}
    user_info, _, host = rest.rpartition("@")
    user = user_info.partition(":")[0] or os.environ.get("NEO4J_USERNAME", "neo4j")
    login = {"NEO4J_USERNAME": user, "NEO4J_PASSWORD": "<password>"}
    if database := os.environ.get("NEO4J_DATABASE"):
        login["NEO4J_DATABASE"] = database
    return f"{scheme}://{host}", login
