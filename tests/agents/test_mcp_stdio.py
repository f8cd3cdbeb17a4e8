import json
import shutil
import sys

import pytest

from tests.agents.library import OF_1999, OF_OWNER_7, fill, library
from tests.agents.servers import (
    AS_READER,
    exchange,
    receive,
    request,
    running,
    send,
    text_of,
    tool_call,
)
from tests.support.neo4j_server import free_port

OF_YEAR = tool_call("fine", "books_of_year", year=1999)
PARSE_ERROR, INVALID_REQUEST, NO_METHOD, INVALID_PARAMS = -32700, -32600, -32601, -32602
HOOKS = """
import threading

print("noise on import")
quick_one_came = threading.Event()

def approve(write):
    print("noise in a call")
    if write.arguments["title"] == "Birch":
        quick_one_came.set()
    return quick_one_came.wait(10)
"""


def _encoded(message):
    return json.dumps(message).encode()


HUGE = tool_call(5, "books_of_year", year="9" * 9_000_000, id=6)
HUGE_ID_LAST = {key: HUGE[key] for key in ("method", "params", "jsonrpc", "id")}
DEEP = _encoded(tool_call(7, "details", a="@")).replace(
    b'"@"', b"[" * 9000 + b"]" * 9000
)
BAD_REQUESTS = {
    "not JSON": (b"hello", None, PARSE_ERROR),
    "not UTF-8": (b"\xff\xfe{}", None, PARSE_ERROR),
    "cut short": (_encoded(tool_call(3, "details"))[:-9], 3, PARSE_ERROR),
    "lone surrogate": (tool_call(4, "books_of_year", year="\ud800"), 4, PARSE_ERROR),
    "deep": (DEEP, 7, PARSE_ERROR),
    "huge": (HUGE, 5, INVALID_REQUEST),
    "huge, id last": (HUGE_ID_LAST, 5, INVALID_REQUEST),
    "a number": (b"12", None, INVALID_REQUEST),
    "a batch": ([OF_YEAR], None, INVALID_REQUEST),
    "no method": ({"jsonrpc": "2.0", "id": 8}, 8, INVALID_REQUEST),
    "odd id": (OF_YEAR | {"id": [1]}, None, INVALID_REQUEST),
    "odd params": (OF_YEAR | {"params": 1}, "fine", INVALID_REQUEST),
    "unknown method": (request(9, "tools/eat"), 9, NO_METHOD),
    "no tool name": (request(9, "tools/call"), 9, INVALID_PARAMS),
    "unknown tool": (tool_call(9, "nothing"), 9, INVALID_PARAMS),
    "outside the toolset": (tool_call(9, "details"), 9, INVALID_PARAMS),
    "a write": (tool_call(9, "create_node", label="Book"), 9, INVALID_PARAMS),
    "bad cursor": (request(9, "tools/list", cursor="x"), 9, INVALID_PARAMS),
}


@pytest.fixture(scope="module")
def server(store):
    with running("--db", store, *AS_READER) as process:
        assert text_of(exchange(process, OF_YEAR)) == OF_1999
        yield process


@pytest.mark.parametrize("case", BAD_REQUESTS)
def test_a_bad_request_gets_an_error_and_the_server_goes_on(case, server):
    message, id, code = BAD_REQUESTS[case]
    reply = exchange(server, message)
    assert (reply["id"], reply["error"]["code"]) == (id, code)
    assert text_of(exchange(server, OF_YEAR)) == OF_1999


def test_the_toolset_and_the_bound_value_hold(server):
    tools = exchange(server, request(1, "tools/list"))["result"]["tools"]
    assert [tool["name"] for tool in tools] == ["books_of_year", "my_books"]
    assert "owner" not in json.dumps(tools)
    assert text_of(exchange(server, tool_call(2, "my_books"))) == OF_OWNER_7
    assert exchange(server, tool_call(3, "my_books", owner=8))["result"]["isError"]


def test_many_requests_at_once_are_all_answered(server):
    send(server, b"", *(OF_YEAR | {"id": number} for number in range(100)))
    assert {receive(server)["id"] for _ in range(100)} == set(range(100))


def test_tools_are_listed_while_the_database_is_down():
    address = f"bolt://neo4j:hunter2@127.0.0.1:{free_port()}"
    with running("--db", address, "--log", *AS_READER) as process:
        lines = (_encoded(message) for message in (request(1, "tools/list"), OF_YEAR))
        out, logged = process.communicate(b"\n".join(lines), timeout=60)
    listed, called = map(json.loads, out.splitlines())
    assert len(listed["result"]["tools"]) == 2
    assert called["result"]["isError"]
    assert "(unavailable)" in text_of(called)
    assert b"tool=books_of_year" in logged
    assert b"hunter2" not in out + logged
    assert process.returncode == 0


def test_a_slow_call_on_neo4j_blocks_no_other_and_can_be_cancelled(driver, neo4j_uri):
    with library().connect(driver) as graph:
        fill(graph)
    cancel = {"method": "notifications/cancelled", "params": {"requestId": 1}}
    with (
        running("--db", neo4j_uri, "--bind", "owner=7", "--log") as process,
        driver.session() as session,
        session.begin_transaction() as holder,
    ):
        holder.run("MATCH (b:Book {title: 'Birch'}) SET b.year = 1999").consume()
        send(process, tool_call(1, "burn", title="Birch"))
        assert text_of(exchange(process, OF_YEAR)) == OF_1999
        send(process, {"jsonrpc": "2.0"} | cancel)
        out, logged = process.communicate(timeout=60)
    assert out == b""
    assert b"error=cancelled" in logged
    assert len(driver.execute_query("MATCH (b:Book) RETURN b").records) == 3


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no SIGTERM")
def test_hooks_may_print_and_be_slow_and_sigterm_saves_the_store(store, tmp_path):
    (tmp_path / "hooks.py").write_text(HOOKS)
    copy = shutil.copy(store, tmp_path / "copy.kgl")
    options = ("--db", copy, "--bind", "owner=7", "--hook", "approve=hooks:approve")
    with running(*options, cwd=tmp_path) as process:
        send(process, *(tool_call(n, "burn", title="slowly") for n in range(12)))
        send(process, tool_call("quick", "burn", title="Birch"))
        assert not any(receive(process)["result"]["isError"] for _ in range(13))
        process.terminate()
        assert process.wait(timeout=60) == 0
        assert b"noise in a call" in process.stderr.read()
    # Without its log, so that only what a clean end has saved is read.
    with library().connect(shutil.copy(copy, tmp_path / "saved.kgl")) as graph:
        assert graph.call("books_of_year", {"year": 1999}).text == OF_OWNER_7
