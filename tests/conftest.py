from contextlib import ExitStack

import neo4j
import pytest
from hypothesis import HealthCheck, settings

from tests.support.needs import started
from tests.support.neo4j_server import CYPHER_25, LTS
from tests.support.shop import fill, shop

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    database=None,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")


@pytest.fixture(scope="session", autouse=True)
def _own_build_cache(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("KGGEN_CACHE", str(tmp_path_factory.mktemp("cache")))
        yield


@pytest.fixture(scope="session")
def neo4j_server():
    with started(LTS) as server:
        yield server


@pytest.fixture(scope="session")
def cypher25_server():
    with started(CYPHER_25) as server:
        yield server


def _emptied(server):
    with neo4j.GraphDatabase.driver(server.uri) as driver, driver.session() as session:
        session.run("MATCH (n) DETACH DELETE n").consume()
        for kind, plural in (("CONSTRAINT", "CONSTRAINTS"), ("INDEX", "INDEXES")):
            shown = f"SHOW {plural} YIELD name, type WHERE type <> 'LOOKUP'"
            for name in session.run(shown).value("name"):
                session.run(f"DROP {kind} $name", name=name).consume()
    return server.uri


@pytest.fixture
def neo4j_uri(neo4j_server):
    """Neo4j 5.26, with no data, constraints or indexes."""
    return _emptied(neo4j_server)


@pytest.fixture
def driver(neo4j_uri):
    with neo4j.GraphDatabase.driver(
        neo4j_uri, notifications_min_severity="OFF"
    ) as bare:
        yield bare


@pytest.fixture(params=["kglite", "neo4j"])
def address(request):
    """An empty database on each engine. Parametrize it with "cypher25" for one more."""
    if request.param == "kglite":
        return ":memory:"
    server = "neo4j_server" if request.param == "neo4j" else "cypher25_server"
    return _emptied(request.getfixturevalue(server))


@pytest.fixture
def connect(address):
    """Opens a package on `address`, set up, and closes it after the test."""
    with ExitStack() as stack:

        def opened(package, **options):
            graph = stack.enter_context(package.connect(address, **options))
            graph.setup()
            return graph

        yield opened


@pytest.fixture
def shop_graph(connect):
    return fill(connect(shop()))
