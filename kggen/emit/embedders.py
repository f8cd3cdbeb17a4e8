"""The `embedders` module, for a package whose tools may need the `embed` hook."""

from collections.abc import Iterator

from kggen.compiler import Compilation
from kggen.emit.python_source import Imports, source
from kggen.emit.rendering import python_module, rendered
from kggen.runtime.statements import HEADING
from kggen.runtime.tools.formats import WithFormats
from kggen.tools.cypher_text import render
from kggen.tools.embeddings import declared_by, vector_lengths

_HOOKS = ("BatchEmbedder", "local_embedder", "openai_embedder")


def embedders(compilation: Compilation) -> Iterator[tuple[str, str]]:
    graph = compilation.graph
    plans = [t.plan for t in compilation.tools if isinstance(t.plan, WithFormats)]
    if not vector_lengths(graph) and not any(plan.embeddings for plan in plans):
        return
    imports = Imports()
    names = [imports.add("kggen.runtime.embedders", name) for name in _HOOKS]
    definitions = {}
    if embeddings := declared_by(graph, graph.labels):
        filler = imports.add("kggen.runtime.fill", "VectorFiller")
        beside = imports.add("kggen.runtime.statements", "Statements")
        definitions["fill_vectors"] = (
            f"{filler}({source(embeddings, imports)}, {beside}(__file__))"
        )
        statements = {
            f"{verb} {label}.{vector}": render("fill", verb, label, vector, text)
            for label, vector, text, _ in embeddings
            for verb in ("find", "read", "store")
        }
        yield "embedders.cypher", rendered(
            "cypher/file.cypher", heading=HEADING, statements=statements
        )
    exported = source(sorted([*names, *definitions]), imports)
    yield "embedders.py", python_module(
        "module",
        about="Ready hooks for `connect(embed=...)`.",
        imports=imports,
        cypher=None,
        classes="",
        definitions={"__all__": exported, **definitions},
    )
