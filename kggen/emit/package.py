"""The back half of a build: from tools to the text of every file."""

import json
from collections import defaultdict
from collections.abc import Iterator

from kggen.compiler import Compilation
from kggen.emit.carried import carried_modules
from kggen.emit.embedders import embedders
from kggen.emit.layout import Layout
from kggen.emit.modules import modules
from kggen.emit.prompt import guidance, prompt
from kggen.emit.readme import readme
from kggen.emit.rendering import rendered
from kggen.emit.typed_api import typed_api
from kggen.emit.vendors import SPECS
from kggen.runtime.specs import STRICT_FORMATS
from kggen.runtime.statements import HEADING


def render_package(compilation: Compilation) -> dict[str, str]:
    """By path. The same manifest gives the same text on every machine."""
    layout = Layout(compilation)
    files = {
        "py.typed": "",
        "README.md": readme(compilation),
        "specs/prompt.txt": prompt(compilation),
        "specs/guidance.json": json.dumps(guidance(compilation), indent=2) + "\n",
        **dict(_specs(compilation)),
        **dict(_statements(compilation, layout)),
        **dict(modules(compilation, layout)),
        **dict(typed_api(compilation, layout)),
        **dict(embedders(compilation)),
    }
    for tool in compilation.tools:
        files |= tool.files
    return dict(sorted((files | carried_modules(files)).items()))


def _specs(compilation: Compilation) -> Iterator[tuple[str, str]]:
    for format, spec in SPECS.items():
        for strict in (False, True) if format in STRICT_FORMATS else (False,):
            specs = [spec(tool, strict) for tool in compilation.tools]
            text = json.dumps(specs, indent=2, ensure_ascii=False)
            yield f"specs/{format}{'.strict' * strict}.json", text + "\n"


def _statements(compilation: Compilation, layout: Layout) -> Iterator[tuple[str, str]]:
    by_file: dict[str, dict[str, str]] = defaultdict(dict)
    for tool in compilation.tools:
        for folder, owner, name, cypher in tool.statements():
            by_file[layout.path(folder, owner, ".cypher")][name] = cypher
    for path, statements in by_file.items():
        yield path, rendered(
            "cypher/file.cypher", heading=HEADING, statements=statements
        )
