import asyncio
import gc
import socket
import threading
import time

import neo4j
import pytest

from tests.agents.library import OF_1999, OF_OWNER_7, fill, library, with_async_graph

OF_YEAR = ("books_of_year", {"year": 1999})
NEW_BOOK = ("create_node", {"label": "Book", "properties": {"title": "D", "year": 1}})
HOLD_LOCK = "MATCH (b:Book {title: 'Birch'}) SET b.year = 1999"


async def until_running(driver, count):
    """Wait for the server to have so many transactions besides the one that asks."""
    async with asyncio.timeout(20):
        while len(driver.execute_query("SHOW TRANSACTIONS").records) != count + 1:
            await asyncio.sleep(0.02)


def test_results_are_those_of_a_sync_graph(address):
    calls = [
        OF_YEAR,
        ("search_nodes", {"label": "Book", "limit": 2}),
        ("details", {}),
        ("books_of_year", {"yaer": 1}),
        ("my_books", {}),
        ("divide", {"by": 0}),
        ("nothing", {}),
        NEW_BOOK,
        NEW_BOOK,
        ("burn", {"title": "D"}),
    ]

    async def run(graph):
        results = [await graph.call(*call) for call in calls]
        assert (await graph.bind(owner=7).call("my_books")).text == OF_OWNER_7
        assert [book.title for book in await graph.books_of_year(2004)] == ["Cinder"]
        with pytest.raises(library().ToolError, match="year"):
            await graph.books_of_year("soon")
        assert await graph.setup() == []
        await graph.execute("MATCH (n) DELETE n")
        return results

    awaited = with_async_graph(run, address)
    with library().connect(address) as graph:
        fill(graph)
        for call, result in zip(calls, awaited, strict=True):
            expected = graph.call(*call)
            assert (result.text, result.rows) == (expected.text, expected.rows)


def test_of_concurrent_creations_one_wins(address):
    async def run(graph):
        return await asyncio.gather(*(graph.call(*NEW_BOOK) for _ in range(12)))

    codes = [r.error and r.error.code for r in with_async_graph(run, address)]
    assert (codes.count(None), codes.count("conflict")) == (1, 11)


def test_a_slow_call_blocks_no_other_and_can_be_cancelled(address):
    async def run(graph):
        slow = asyncio.create_task(graph.call("slow"))
        await asyncio.sleep(0.05)
        assert (await graph.call(*OF_YEAR)).text == OF_1999
        assert slow.cancel()
        with pytest.raises(asyncio.CancelledError):
            await slow
        assert (await graph.call(*OF_YEAR)).text == OF_1999

    with_async_graph(run, address)


def test_hooks_may_be_coroutines_or_block(address):
    loop_thread = threading.current_thread()

    async def refuse(write):
        await asyncio.sleep(0)
        return False

    def allow(write):
        return threading.current_thread() is not loop_thread

    async def run(graph):
        return await graph.call(*NEW_BOOK)

    assert with_async_graph(run, approve=refuse).error.code == "refused"
    assert with_async_graph(run, address, approve=allow).ok
    with library().connect(":memory:", approve=refuse) as graph:
        assert "needs connect_async" in graph.call(*NEW_BOOK).text


def test_cancelling_frees_the_connection_and_undoes_the_write(neo4j_uri, driver):
    with library().connect(driver) as graph:
        fill(graph)

    async def main():
        drivers = neo4j.AsyncGraphDatabase
        async with drivers.driver(neo4j_uri, max_connection_pool_size=1) as narrow:
            graph = await library().connect_async(narrow)
            with driver.session() as session, session.begin_transaction() as holder:
                holder.run(HOLD_LOCK).consume()
                burning = asyncio.create_task(graph.call("burn", {"title": "Birch"}))
                await until_running(driver, 2)
                burning.cancel()
                assert (await graph.call(*OF_YEAR)).text == OF_1999
                assert burning.cancelled()
            await until_running(driver, 0)
            assert (await graph.call(*OF_YEAR)).text == OF_1999
            await graph.close()
            await narrow.verify_connectivity()

    asyncio.run(main())


def test_cancelling_at_any_moment_leaks_no_connection(neo4j_uri, recwarn):
    async def main():
        drivers = neo4j.AsyncGraphDatabase
        async with drivers.driver(neo4j_uri, max_connection_pool_size=1) as narrow:
            graph = library().connect_async(narrow)
            for turns in (*range(10), 15, 25):
                for call in (OF_YEAR, ("burn", {"title": "D"}), ("divide", {"by": 0})):
                    task = asyncio.create_task(graph.call(*call))
                    for _ in range(turns):
                        await asyncio.sleep(0)
                    if task.cancel():
                        with pytest.raises(asyncio.CancelledError):
                            await task
                    result = await asyncio.wait_for(graph.call("divide", {"by": 2}), 10)
                    assert result.rows == [{"share": 3}]
            await graph.close()

    asyncio.run(main())
    gc.collect()
    assert [str(w.message) for w in recwarn if "AsyncSession" in str(w.message)] == []


def test_a_database_error_keeps_the_connection(neo4j_uri):
    asking = "SHOW TRANSACTIONS YIELD connectionId RETURN connectionId"

    async def run(graph):
        before = await graph.execute(asking)
        assert (await graph.call("divide", {"by": 0})).error.code == "database"
        assert await graph.execute(asking) == before

    with_async_graph(run, neo4j_uri)


def test_a_silent_or_absent_server_is_an_error_result():
    async def main(port):
        async with library().connect_async(f"bolt://127.0.0.1:{port}") as graph:
            return (await graph.call("slow")).error.code

    with socket.create_server(("127.0.0.1", 0)) as silent:
        port, started = silent.getsockname()[1], time.monotonic()
        assert asyncio.run(main(port)) in ("timeout", "unavailable")
        assert time.monotonic() - started < 30
    assert asyncio.run(main(port)) == "unavailable"


def test_a_closed_graph_says_so(address):
    async def run(graph):
        await graph.close()
        return await graph.call(*OF_YEAR)

    assert "closed" in with_async_graph(run, address).text
