"""Build a manifest with the real command, and import the result."""

import hashlib
import importlib
import sys
import tempfile
import textwrap
from functools import cache
from pathlib import Path

from kggen.cli import main
from kggen.compiler import compile_manifest

ROOT = Path(__file__).parents[2]


@cache
def _workspace():
    folder = tempfile.TemporaryDirectory(prefix="kggen-packages-")
    sys.path.insert(0, folder.name)
    return folder  # kept, so that it lasts until the process ends


def write_manifest(folder, text, name="schema.yaml"):
    path = Path(folder, name)
    path.write_text(textwrap.dedent(text), encoding="utf-8")
    return path


@cache
def package(text):
    """The imported package for a manifest's text. Each text is built once."""
    name = f"built_{hashlib.sha256(text.encode()).hexdigest()[:10]}"
    folder = Path(_workspace().name)
    manifest = write_manifest(folder, text, f"{name}.yaml")
    assert main(["build", str(manifest), "-o", str(folder / name)]) == 0
    importlib.invalidate_caches()
    return importlib.import_module(name)


def folder_of(built):
    return Path(built.__file__).parent


def diagnostics(folder, text):
    return compile_manifest(write_manifest(folder, text)).diagnostics
