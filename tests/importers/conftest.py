import json

import pytest
import yaml

from kggen.importers.sources import import_sources
from kggen.manifest.document import Document
from kggen.manifest.load import load_manifest


class Result:
    """What `init` would write, once it has been read back without a fault."""

    def __init__(self, imported, path):
        path.write_text(imported.text, encoding="utf-8")
        document = Document.read(path)
        reread = load_manifest(document)
        assert document.diagnostics == []
        assert reread.nodes == imported.manifest.nodes
        self.path, self.text = path, imported.text
        self.notes = "\n".join(imported.notes)
        self.data = yaml.safe_load(imported.text)
        self.nodes = self.data.get("nodes", {})
        self.relationships = self.data.get("relationships", {})
        self.tools = {tool["name"]: tool for tool in self.data.get("tools", [])}


@pytest.fixture
def saved(tmp_path):
    """Saves text, bytes or JSON data, and gives the path."""

    def save(content, name=None):
        path = tmp_path / (name or f"source{len(list(tmp_path.iterdir()))}")
        if not isinstance(content, str | bytes):
            content = json.dumps(content, indent=1)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return str(path)

    return save


@pytest.fixture
def init_from(tmp_path):
    def run(*sources, **options):
        return Result(import_sources(sources, **options), tmp_path / "schema.yaml")

    return run


@pytest.fixture
def imported(saved, init_from):
    return lambda *contents: init_from(*map(saved, contents))
