import asyncio
import logging

import pytest

from tests.agents.library import fill, library, with_async_graph

SECRET = "hunter2-the-secret"


@pytest.fixture
def logged(caplog):
    caplog.set_level(logging.DEBUG, library().__name__)

    def facts():
        records = [r for r in caplog.records if r.name == library().__name__]
        assert all(record.ms >= 0 for record in records)
        assert SECRET not in repr([vars(record) for record in caplog.records])
        return [(record.tool, record.rows, record.error_code) for record in records]

    return facts


def test_each_call_is_one_record_without_its_values(address, logged):
    with library().connect(address, auth=("neo4j", SECRET)) as graph:
        fill(graph)
        graph.call("books_of_year", {"year": 1999})
        graph.call("books_of_year", {"year": SECRET})
        graph.call("burn", {"title": SECRET})
        graph.call(SECRET)
        graph.bind(owner=SECRET).call("my_books")
        graph.books_of_year(2004)
    assert logged() == [
        ("books_of_year", 2, None),
        ("books_of_year", 0, "invalid-arguments"),
        ("burn", 0, None),
        ("?", 0, "unknown-tool"),
        ("my_books", 0, "refused"),
        ("books_of_year", 1, None),
    ]


def test_the_record_is_of_what_the_caller_got(graph, logged):
    books = [{"title": f"{n}" * 2000, "year": 1} for n in range(30)]
    graph.execute("UNWIND $all AS one CREATE (b:Book) SET b += one", {"all": books})
    kept = len(graph.call("books_of_year", {"year": 1}).rows)
    with pytest.raises(library().ToolError):
        graph.books_of_year(1)
    assert kept < 20
    assert logged() == [
        ("books_of_year", kept, None),
        ("books_of_year", 0, "too-many-rows"),
    ]


def test_a_cancelled_call_is_logged_as_such(logged):
    async def run(graph):
        with pytest.raises(TimeoutError):
            await asyncio.wait_for(graph.call("burn", {"title": "Birch"}), 0.05)
        assert logged() == [("burn", 0, "cancelled")]

    with_async_graph(run, approve=lambda write: asyncio.sleep(60))
