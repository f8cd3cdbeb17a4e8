import threading

import pytest

from tests.agents.library import fill, library
from tests.agents.scripted_model import ScriptedModel
from tests.agents.servers import TOKEN, running


@pytest.fixture
def model():
    with ScriptedModel() as server:
        yield server
        server.shutdown()


@pytest.fixture
def graph():
    with library().connect(":memory:") as opened:
        yield fill(opened)


@pytest.fixture
def reader():
    """A view with a toolset and a bound value."""
    with library().connect(":memory:", toolset="reader") as opened:
        yield fill(opened).bind(owner=7)


@pytest.fixture(scope="session")
def store(tmp_path_factory):
    """A file to read, where one book breaks the manifest and one holds a huge number."""
    path = tmp_path_factory.mktemp("library") / "library.kgl"
    with library().connect(path) as opened:
        fill(opened).execute(
            "CREATE (:Book {title: 'Huge', year: $huge, marks: [1, $huge]}),"
            " (:Book {title: 'Odd', marks: 'none'})",
            {"huge": 2**53 + 1},
        )
    return path


@pytest.fixture(scope="session")
def http_url(store):
    options = ("--db", store, "--bind", "owner=7", "--read-only", "--http", "--port", 0)
    with running(*options, MCP_BEARER_TOKEN=TOKEN) as process:
        url = process.stderr.readline().split()[-1].decode()
        threading.Thread(target=process.stderr.read, daemon=True).start()
        yield url
