"""What a test needs from the machine, and what happens when that is missing."""

import os
from pathlib import Path

import pytest

from tests.support.neo4j_server import LTS, CannotRun, Neo4jServer


def missing(reason):
    """Skip the test, or fail it in CI, where everything must be installed."""
    if os.environ.get("CI"):
        pytest.fail(reason)
    pytest.skip(reason)


def corpus(relative):
    """A file among the outside test data in the folder that KGGEN_CORPUS names."""
    folder = os.environ.get("KGGEN_CORPUS")
    if not folder:
        pytest.skip("KGGEN_CORPUS does not name a folder of outside test data")
    return Path(folder) / relative


def started(release=LTS, **options):
    """A Neo4j server to use in a `with` statement."""
    try:
        return Neo4jServer(release, brief=True, **options)
    except CannotRun as reason:
        return missing(str(reason))
