from contextlib import closing

import kglite
import pytest

from kggen.cli import main
from kggen.runtime.engines import open_engine
from kggen.runtime.plan import Query


class Site:
    """A database, a manifest's path, and the command line."""

    def __init__(self, kind, address, folder, capsys):
        self.kind, self.address, self.capsys = kind, address, capsys
        self.manifest = folder / "schema.yaml"

    def run(self, *statements):
        if self.kind == "foreign":
            graph = kglite.open(self.address)
            for cypher in statements:
                graph.cypher(cypher)
            graph.close()
            return
        with closing(open_engine(self.address)) as engine:
            for cypher in statements:
                engine.run(Query(cypher, {}, writes=True))

    def kggen(self, *arguments):
        self.capsys.readouterr()
        status = main(list(map(str, arguments)))
        self.out, self.err = self.capsys.readouterr()
        return status

    def init(self, *options):
        status = self.kggen(
            "init", "--from", self.address, "-o", self.manifest, *options
        )
        assert status == 0, self.err
        return self.manifest.read_text()

    def keep_one_tool(self):
        """Neo4j is slow to plan all the others."""
        self.manifest.write_text(
            self.manifest.read_text() + "generate: get_graph_schema"
        )

    def verify(self, *options):
        return self.kggen("verify", self.manifest, "--db", self.address, *options)


@pytest.fixture(params=["kglite", "foreign", "neo4j"])
def site(request, tmp_path, capsys):
    """`foreign` is a .kgl file that KGLite made without kggen."""
    is_neo4j = request.param == "neo4j"
    address = request.getfixturevalue("neo4j_uri") if is_neo4j else tmp_path / "g.kgl"
    return Site(request.param, str(address), tmp_path, capsys)
