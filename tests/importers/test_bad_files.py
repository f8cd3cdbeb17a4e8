import copy
import io
import json
import zipfile

import pytest
import yaml
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from kggen.importers.files import MAX_JSON_BYTES
from kggen.importers.sources import FORMATS
from kggen.runtime.errors import ToolError
from tests.importers.test_tool_formats import DOMAIN, OLD

SCHEMA = {"node_props": {"A": [{"property": "x", "type": "STRING"}]}}


def zipped(files, method=zipfile.ZIP_DEFLATED):
    archive = io.BytesIO()
    with zipfile.ZipFile(archive, "w", method) as writer:
        for name, text in files.items():
            writer.writestr(name, text)
    return archive.getvalue()


def test_a_zip_with_data_and_the_clutter_of_macos(imported):
    files = {
        "model/neo4j_importer_model.json": "\ufeff" + json.dumps(SCHEMA),
        "__MACOSX/model/neo4j_importer_model.json": "junk",
        "model/other.json": "{}",
        "model/people.csv": "name\nAnn",
    }
    assert list(imported(zipped(files)).nodes) == ["A"]


@pytest.mark.parametrize("content", ["", "just words", "[]", '{"a": 1}', "a: {b: c}"])
def test_an_unknown_file_names_the_formats(imported, content):
    with pytest.raises(ToolError) as caught:
        imported(content)
    assert all(known.NAME in str(caught.value) for known in FORMATS)


LAUGHS = "a0: &a0 [x, x]\n" + "".join(
    f"a{n}: &a{n} [*a{n - 1}, *a{n - 1}]\n" for n in range(1, 40)
)
BAD = {
    ":3:1: not valid JSON": lambda: '{"node_props": {},\n"a": 1\n"b": 2}',
    ":2:.* not valid YAML": lambda: "tools:\n\tx: password hunter2",
    ":2:1: .* already defined": lambda: "tools: {}\ntools: {}",
    r":4: node_props\.A\.0\.property: Field required": lambda: {
        "node_props": {"A": [{"type": "STRING"}]}
    },
    r"relationships\.0: no node has the id": lambda: {
        "nodes": [{"id": "n0", "caption": "A"}],
        "relationships": [{"fromId": "n0", "toId": "n9"}],
    },
    ":2: not UTF-8": lambda: "a: 1\nb: é".encode("latin-1"),
    "levels deep": lambda: "[" * 100_000,
    "64 levels": lambda: "[" * 70 + "]" * 70,
    "aliases repeat": lambda: LAUGHS,
    "larger than": lambda: zipped({"a.json": " " * (MAX_JSON_BYTES + 9)}),
    "unzip it first": lambda: zipped({"a.json": "{}"}, zipfile.ZIP_BZIP2),
    "no JSON file": lambda: zipped({"a.csv": "x"}),
    "cannot be unzipped": lambda: zipped({"a.json": "{}"}, 0).replace(b"{}", b"[]"),
    "2,000 labels": lambda: {"node_props": {f"L{n}": [] for n in range(2001)}},
    "labels on one node": lambda: {
        "nodes": [{"id": "n", "labels": [*map(str, range(99))]}]
    },
    "no labels and no tools": lambda: {"node_props": {}},
}


@pytest.mark.parametrize("says", BAD)
def test_a_broken_file_is_one_line_that_says_where(imported, says):
    with pytest.raises(ToolError, match=says) as caught:
        imported(BAD[says]())
    assert "\n" not in str(caught.value) and "hunter2" not in str(caught.value)


def test_a_mistyped_address_does_not_show_its_password(init_from):
    with pytest.raises(ToolError, match="does not exist") as caught:
        init_from("neo4j:hunter2@localhost:7687")
    assert "hunter2" not in str(caught.value)


def places(data, at=()):
    yield at
    if isinstance(data, dict | list):
        for step in data if isinstance(data, dict) else range(len(data)):
            yield from places(data[step], (*at, step))


SAMPLES = [SCHEMA, *(yaml.load(text, yaml.BaseLoader) for text in (OLD, DOMAIN))]
PLACES = [(sample, at) for sample in SAMPLES for at in places(sample) if at]
ODD = st.sampled_from([None, "", "x\ny", 7, -1.5, True, [], [None], {}, {"a": []}])


@settings(
    derandomize=True,
    max_examples=150,
    deadline=None,
    suppress_health_check=[HealthCheck.function_scoped_fixture],
)
@given(st.sampled_from(PLACES), ODD)
def test_any_odd_value_gives_a_valid_manifest_or_a_message(imported, place, value):
    data = holder = copy.deepcopy(place[0])
    for step in place[1][:-1]:
        holder = holder[step]
    holder[place[1][-1]] = value
    try:
        assert imported(data).data
    except ToolError as error:
        assert "source" in str(error)
