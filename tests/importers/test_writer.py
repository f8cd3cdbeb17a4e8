import yaml
from hypothesis import given, settings
from hypothesis import strategies as st

from kggen.importers.writer import comment, write_manifest
from kggen.manifest.model import HandwrittenTool, Manifest, Node, Property, Relationship

PIECES = [
    "yes",
    "1e3",
    "null",
    "é",
    "🙂",
    "word " * 25,
    *" \n\t\r\x85\u2028#:,-'\"[{|>&*\\",
]
TEXT = st.lists(st.sampled_from(PIECES), min_size=1, max_size=6).map("".join)


def test_it_reads_as_if_written_by_hand():
    properties = {"name": Property(type="string"), "age": Property(index=True)}
    manifest = Manifest(
        name="Friends, mostly",
        nodes={"Person": Node(key=["name"], properties=properties), "Pet": Node()},
        relationships={"HAS": Relationship(pairs=[("Person", "Pet")])},
        tools=[HandwrittenTool(name=name, cypher="RETURN 1\n") for name in "ab"],
    )
    assert write_manifest(manifest, {("nodes", "Person"): "sampled"}) == """\
name: Friends, mostly

nodes:
  Person:  # sampled
    key: name
    properties:
      name: string
      age: {type: any, index: true}

  Pet: {}

relationships:
  HAS:
    from: Person
    to: Pet

tools:
  - name: a
    cypher: |
      RETURN 1

  - name: b
    cypher: |
      RETURN 1
"""


@settings(derandomize=True, max_examples=400, deadline=None)
@given(TEXT)
def test_any_text_reads_back_unchanged(text):
    declared = Property(type="string", description=text, enum=[text])
    node = Node(description=text, properties={text: declared})
    tool = HandwrittenTool(name="t", cypher=text, bound=[text])
    written = write_manifest(Manifest(nodes={text: node}, tools=[tool], name=text))
    as_data = {"type": "string", "description": text, "enum": [text]}
    assert yaml.load(comment(text) + written, yaml.CSafeLoader) == {
        "name": text,
        "nodes": {text: {"description": text, "properties": {text: as_data}}},
        "tools": [{"name": "t", "cypher": text, "bound": [text]}],
    }
