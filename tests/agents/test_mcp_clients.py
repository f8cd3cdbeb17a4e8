"""The official clients, on both transports and both generations of the protocol."""

import asyncio
import json
import os
import shutil
import subprocess
from pathlib import Path

import httpx2
import mcp
import platformdirs
import pytest
from mcp.client.streamable_http import streamable_http_client

from tests.agents.library import OF_1999, OF_OWNER_7, library
from tests.agents.servers import LEGACY, MODERN, TOKEN, command, environment
from tests.support.needs import missing

TYPESCRIPT_CLIENT = "@modelcontextprotocol/client@2.6.0"
HEADERS = {"Authorization": f"Bearer {TOKEN}"}
HUGE = str(2**53 + 1)
CALLS = [
    ("books_of_year", {"yaer": 1999}),
    ("books_of_year", {"year": 1999}),
    ("my_books", {}),
    ("burn", {"title": "Birch"}),
    ("details", {}),
    ("books_of_year", {"year": HUGE}),
    ("search_nodes", {"label": "Book", "limit": 1}),
]

each_way = pytest.mark.parametrize("transport", ["stdio", "http"])
each_version = pytest.mark.parametrize("version", [LEGACY, MODERN])


@pytest.fixture(scope="module")
def launch(store):
    """The server as --print-config says to start it, from another folder."""
    options = ("--db", store.name, "--read-only", "--bind", "owner=7", "--print-config")
    printed = subprocess.check_output(
        command("serve", *options), cwd=store.parent, env=environment()
    )
    entry = json.loads(printed)["mcpServers"][library().__name__]
    return {key: entry[key] for key in ("command", "args", "env")}


@pytest.fixture(scope="module")
def node_folder():
    if not shutil.which("node") or not (npm := shutil.which("npm")):
        missing("the TypeScript client needs node and npm")
    name = TYPESCRIPT_CLIENT.replace("/", "-")
    folder = platformdirs.user_cache_path("kggen-tests") / name
    if not (folder / "ready").exists():
        install = ["install", "--silent", "--ignore-scripts", TYPESCRIPT_CLIENT]
        folder.mkdir(parents=True, exist_ok=True)
        subprocess.run([npm, *install, "--prefix", folder], check=True)
        (folder / "ready").touch()
    return folder


def check(seen, version):
    assert seen["version"] == version
    assert seen["instructions"].startswith("A lending library.")
    assert "burn" not in seen["instructions"]
    specs = library().all_tool_specs("mcp")
    assert seen["tools"] == [s for s in specs if s["annotations"]["readOnlyHint"]]

    bad, good, bound, write, details, huge, page = seen["results"]
    assert bad["isError"]
    assert 'Did you mean "year"' in bad["content"][0]["text"]
    assert (good["isError"], good["content"][0]["text"]) == (False, OF_1999)
    assert bound["content"][0]["text"] == OF_OWNER_7
    assert write == mcp.types.INVALID_PARAMS
    rows = {row["title"]: row for row in details["structuredContent"]["rows"]}
    assert (rows["Huge"]["year"], rows["Huge"]["marks"]) == (HUGE, [1, HUGE])
    assert rows["Huge"]["book"]["year"] == HUGE
    assert (rows["Odd"]["year"], rows["Odd"]["marks"]) == (None, None)
    assert details["structuredContent"]["mismatches"] == [
        {"row": 3, "column": "marks", "value": "none"}
    ]
    assert huge["structuredContent"] == {"rows": [{"title": "Huge"}], "has_more": False}
    assert page["structuredContent"]["next_offset"] == 1


@each_way
@each_version
def test_the_python_client(transport, version, launch, http_url):
    def plain(model):
        return model.model_dump(by_alias=True, exclude_none=True)

    async def outcome(client, call):
        try:
            return plain(await client.call_tool(*call))
        except mcp.MCPError as error:
            return error.code

    async def drive():
        async with httpx2.AsyncClient(headers=HEADERS, trust_env=False) as http:
            server = mcp.StdioServerParameters(**launch)
            if transport == "http":
                server = streamable_http_client(http_url, http_client=http)
            mode = "legacy" if version == LEGACY else "auto"
            async with mcp.Client(server, mode=mode) as client:
                return {
                    "version": client.protocol_version,
                    "instructions": client.instructions,
                    "tools": plain(await client.list_tools())["tools"],
                    "results": [await outcome(client, call) for call in CALLS],
                }

    check(asyncio.run(drive()), version)


@each_way
@each_version
def test_the_typescript_client(transport, version, launch, http_url, node_folder):
    job = {"mode": "legacy" if version == LEGACY else {"pin": MODERN}, "calls": CALLS}
    job |= {"url": http_url, "headers": HEADERS} if transport == "http" else {}
    printed = subprocess.check_output(
        ["node", "--input-type=module"],
        input=Path(__file__).with_name("client.mjs").read_bytes(),
        cwd=node_folder,
        env=os.environ | {"JOB": json.dumps(job | {"launch": launch})},
        timeout=120,
    )
    check(json.loads(printed), version)
