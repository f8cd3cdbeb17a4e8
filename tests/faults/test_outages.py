"""A database that is down, silent, killed, or behind a password."""

import asyncio
import logging
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from itertools import count

import neo4j
import pytest

from tests.support.needs import started
from tests.support.neo4j_server import free_port
from tests.support.packages import package
from tests.support.proxy import Proxy

MANIFEST = """
nodes: {Event: {properties: {name: string}}}
generate: [search_nodes, create_node]
limits: {timeout_s: 3}
tools:
  - {name: quick, cypher: RETURN 1 AS n, limits: {timeout_s: 0.5}}
  - {name: flood, cypher: "UNWIND range(1, 50000) AS a UNWIND range(1, 1000) AS b RETURN a, b"}
  - {name: unnamed_flood, cypher: "UNWIND range(1, 50000) AS a UNWIND range(1, 1000) AS b RETURN a + b"}
"""
PASSWORD = "correct-horse"
NAMES = "MATCH (e:Event) RETURN e.name AS name"


def tools():
    return package(MANIFEST)


def create(name):
    return "create_node", {"label": "Event", "properties": {"name": name}}


@pytest.fixture(params=["sync", "async"])
def opened(request):
    """Gives a blocking `call` for an address, through each of the two drivers."""
    with asyncio.Runner() as runner:
        is_async, graphs = request.param == "async", []
        wait = runner.run if is_async else lambda result: result

        def open_at(uri):
            graph = (tools().connect_async if is_async else tools().connect)(uri)
            graphs.append(graph)
            return lambda *call: wait(graph.call(*call))

        yield open_at
        for graph in graphs:
            wait(graph.close())


@pytest.mark.parametrize("scheme", ["bolt", "neo4j"])
def test_a_database_that_is_down_is_unavailable(opened, scheme):
    call = opened(f"{scheme}://127.0.0.1:{free_port()}")
    assert call("quick").error.code == call(*create("x")).error.code == "unavailable"


def test_a_silent_database_times_out_and_the_graph_recovers(opened, neo4j_server):
    with Proxy(neo4j_server.port) as proxy:
        call = opened(proxy.uri)
        assert call("search_nodes", {"label": "Event"}).ok
        proxy.silent = True
        assert call("quick").error.code == "timeout"
        assert call("quick").error.code in (
            "timeout",
            "unavailable",
        )  # while connecting
        proxy.silent = False
        assert call("search_nodes", {"label": "Event"}).ok


def test_a_lost_reply_to_a_commit_is_not_retried(opened, neo4j_server, driver):
    with Proxy(neo4j_server.port) as proxy:
        call = opened(proxy.uri)
        proxy.loses_commit_replies = True
        assert call(*create("doubtful")).error.code == "outcome-unknown"
        proxy.loses_commit_replies = False
        assert call(*create("sure")).ok
    assert sorted(r["name"] for r in driver.execute_query(NAMES).records) == [
        "doubtful",
        "sure",
    ]


@pytest.mark.parametrize("tool", ["flood", "unnamed_flood"])
def test_fifty_million_rows_end_in_a_page_or_an_error(connect, address, tool):
    result = connect(tools()).call(tool)
    if address == ":memory:":
        assert result.error.code == "too-many-rows"
    else:
        assert (len(result.rows), result.has_more) == (200, True)


@pytest.fixture(scope="module")
def guarded():
    with started(auth=True) as server:
        with neo4j.GraphDatabase.driver(server.uri, auth=("neo4j", "neo4j")) as driver:
            change = "ALTER CURRENT USER SET PASSWORD FROM 'neo4j' TO $new"
            driver.execute_query(change, new=PASSWORD, database_="system")
        yield server


def test_a_wrong_password_is_clear_and_no_password_is_shown(guarded, caplog):
    caplog.set_level(logging.DEBUG)
    with (
        tools().connect(guarded.uri, auth=("neo4j", "wrong-horse")) as wrong,
        tools().connect(guarded.uri.replace("//", f"//neo4j:{PASSWORD}@")) as right,
    ):
        refused = wrong.call("search_nodes", {"label": "Event"})
        assert (refused.error.code, "password" in refused.text) == ("unavailable", True)
        assert right.call("search_nodes", {"label": "Event"}).ok
        said = [
            refused,
            refused.error.__cause__,
            wrong,
            right,
            wrong.history.to_context(),
        ]
    for address in (
        f"neo4j:{PASSWORD}@host",
        f"ftp://u:{PASSWORD}@host",
        f"bolt://u:{PASSWORD}/x@host",
    ):
        with pytest.raises(tools().ToolError) as raised:
            tools().connect(address)
        said += [raised.value, raised.value.__cause__]
    assert "horse" not in repr(said) + caplog.text


def test_a_restart_under_load_keeps_each_acknowledged_write_once(guarded):
    outcomes, stop = {}, threading.Event()

    def write(worker):
        for number in count():
            if stop.is_set():
                return
            result = graph.call(*create(name := f"{worker}-{number}"))
            outcomes[name] = result.error.code if result.error else "ok"
            time.sleep(0 if result.ok else 0.2)

    def await_writes():
        goal, deadline = (
            list(outcomes.values()).count("ok") + 40,
            time.monotonic() + 120,
        )
        while list(outcomes.values()).count("ok") < goal:
            assert time.monotonic() < deadline
            time.sleep(0.02)

    with (
        tools().connect(guarded.uri, auth=("neo4j", PASSWORD)) as graph,
        ThreadPoolExecutor(4) as pool,
    ):
        workers = [pool.submit(write, worker) for worker in range(4)]
        try:
            await_writes()
            guarded.kill()
            guarded.start()
            await_writes()
        finally:
            stop.set()
        for worker in workers:
            worker.result()
        stored = [row["name"] for row in graph.execute(NAMES)]
    assert len(stored) == len(set(stored))
    assert "unavailable" in outcomes.values()
    for name, outcome in outcomes.items():
        assert outcome == "outcome-unknown" or (name in stored) == (outcome == "ok")
