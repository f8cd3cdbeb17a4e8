"""Start `python -m PACKAGE serve`, and talk to it without an SDK."""

import json
import os
import subprocess
import sys
from contextlib import contextmanager

from tests.agents.library import library
from tests.support.packages import folder_of

MODERN = "2026-07-28"
LEGACY = "2025-11-25"
TOKEN = "correct-horse-battery-staple"
AS_READER = ("--toolset", "reader", "--read-only", "--bind", "owner=7")


def command(*arguments):
    return [sys.executable, "-m", library().__name__, *map(str, arguments)]


def environment(**extra):
    kept = {k: v for k, v in os.environ.items() if not k.startswith(("NEO4J_", "MCP_"))}
    return kept | {"PYTHONPATH": str(folder_of(library()).parent)} | extra


@contextmanager
def running(*arguments, cwd=None, **variables):
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    with subprocess.Popen(
        command("serve", *arguments), env=environment(**variables), cwd=cwd, **pipes
    ) as process:
        try:
            yield process
        finally:
            process.kill()


def request(id, method, **params):
    envelope = {
        "io.modelcontextprotocol/protocolVersion": MODERN,
        "io.modelcontextprotocol/clientCapabilities": {},
    }
    params["_meta"] = envelope
    return {"jsonrpc": "2.0", "id": id, "method": method, "params": params}


def tool_call(id, name, /, **arguments):
    return request(id, "tools/call", name=name, arguments=arguments)


def send(process, *messages):
    for message in messages:
        line = message if isinstance(message, bytes) else json.dumps(message).encode()
        process.stdin.write(line + b"\n")
    process.stdin.flush()


def receive(process):
    return json.loads(process.stdout.readline())


def exchange(process, message):
    send(process, message)
    return receive(process)


def text_of(reply):
    return reply["result"]["content"][0]["text"]
