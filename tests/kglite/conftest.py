import importlib
import itertools
import sys

import pytest

from kggen.cli import main
from tests.support.packages import write_manifest

_numbers = itertools.count()


@pytest.fixture(scope="session")
def build(tmp_path_factory):
    """Builds a manifest's file or text into a folder far from it, and imports that."""
    packages = tmp_path_factory.mktemp("packages")
    sys.path.insert(0, str(packages))

    def built(manifest, folder=None):
        if isinstance(manifest, str):
            folder = folder or tmp_path_factory.mktemp("project")
            manifest = write_manifest(folder, manifest, "graph_mcp.yaml")
        name = f"from_kglite_{next(_numbers)}"
        assert main(["build", str(manifest), "-o", str(packages / name)]) == 0
        importlib.invalidate_caches()
        return importlib.import_module(name)

    yield built
    sys.path.remove(str(packages))
