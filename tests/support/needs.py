"""What a test needs from the machine, and what happens when that is missing."""

import os
from pathlib import Path

import pytest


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
