"""cypher-validator's JSON, which has names but no types."""

from kggen.importers.draft import Draft
from kggen.importers.files import Shape, Source
from kggen.manifest.model import Property

NAME = "cypher-validator JSON"


class _Schema(Shape):
    nodes: dict[str, list[str] | None] = {}
    relationships: dict[str, tuple[str, str, list[str] | None] | tuple[str, str]] = {}


def recognises(source: Source) -> bool:
    nodes = source.has("nodes") and source.data["nodes"]
    return isinstance(nodes, dict) and any(isinstance(n, list) for n in nodes.values())


def read(source: Source, draft: Draft) -> None:
    schema = source.parse(_Schema, draft)
    for label, names in schema.nodes.items():
        draft.add_label(label, dict.fromkeys(names or [], Property()))
    for name, link in schema.relationships.items():
        names = link[2] if len(link) == 3 else None
        draft.add_relationship(name, dict.fromkeys(names or [], Property()))
        draft.connect(name, [link[0]], [link[1]])
    draft.note(
        "this format has no types or keys, so properties are `any`; "
        "the Pydantic models or the database would give more"
    )
