"""A generated package as a reviewer and an importer meet it."""

import datetime as dt
import json
import shutil
import subprocess
import sys

import pytest

from kggen.cli import main
from tests.support import odd
from tests.support.packages import ROOT, folder_of, package
from tests.support.shop import shop

USER_PROGRAM = """
import datetime
from typing import assert_type

from app import shop

with shop.connect(":memory:") as graph:
    assert_type(graph.born_in(year=1970)[0].name, str)
    assert_type(graph.search_nodes("Item")[0].added, datetime.date | None)
    assert_type(graph.my_purchases()[0].p.born, int | None)
    graph.born_in(year="1970")  # type: ignore[arg-type]
    graph.search_nodes("Persn")  # type: ignore[call-overload]
    _ = graph.born_in(1970)[0].nmae  # type: ignore[attr-defined]
"""


def python(*arguments, cwd, **options):
    command = [sys.executable, *arguments]
    return subprocess.run(
        command, cwd=cwd, capture_output=True, text=True, check=False, **options
    )


def test_packages_pass_black_ruff_and_strict_mypy(tmp_path):
    for name, built in {"shop": shop(), "odd": package(odd.MANIFEST)}.items():
        shutil.copytree(folder_of(built), tmp_path / "app" / name)
    (tmp_path / "app/__init__.py").touch()
    (tmp_path / "use.py").write_text(USER_PROGRAM)
    for tool in (
        ["black", "--check", "--extend-exclude=_runtime|cypher/", "app"],
        ["ruff", "check", "--isolated", "app"],
        ["mypy", "--strict", "app", "use.py"],
    ):
        ran = python("-m", *tool, cwd=tmp_path)
        assert ran.returncode == 0, ran.stdout + ran.stderr
    ran = python(
        "-m",
        "app.shop",
        "call",
        "search_nodes",
        "-",
        "--db",
        ":memory:",
        cwd=tmp_path,
        input='{"label": "Note"}',
    )
    assert ran.stdout == "0 row(s):\n"


def test_odd_names_and_texts_stay_text(connect):
    built = package(odd.MANIFEST)
    graph, paper, key = connect(built), odd.LABELS[0], {odd.KEY: "a`b"}
    values = {name: name for name in odd.PROPERTIES}
    defaults = {"kind": odd.TEXT, "when": [dt.date(2020, 1, 2)]}
    assert graph.create_node(paper, values) == [values | defaults]
    (row,) = graph.search_nodes(paper, filters=values, order_by="first name DESC")
    assert (row.first_name, row.from_, row.a_b, row.items_) == (
        "first name",
        "from",
        "a_b",
        "items",
    )
    for label in odd.LABELS[1:]:
        graph.create_node(label, key)
        graph.create_relationship(
            "LIKES IT", key, key, target_label=label, properties={"end": 1}
        )
    assert {row.label for row in graph.find_neighbors(paper, key)} == set(
        odd.LABELS[1:]
    )
    assert graph.find_path(odd.LABELS[1], key, odd.LABELS[-1], key)[0].length == 2
    assert graph.update_node(paper, key, {"o'k\"": "x"}, remove=["$x"])[0]["$x"] is None

    (row,) = graph.list_(query=1, self_=2, date="2020-01-02")
    assert list(row.values()) == [1, 2, dt.date(2020, 1, 2), [1], '\\ """', odd.TEXT]
    assert graph.import_() == [{"n.date": "date", "count(*)": 1}]
    assert built.tool_spec("list", "anthropic")["description"] == odd.TEXT


def test_specs_load_neither_pydantic_nor_a_driver_and_nothing_loads_kggen():
    name = shop().__name__
    program = f"""
import sys, {name} as tools
loaded = lambda: sorted(m for m in ("pydantic", "neo4j", "kglite", "mcp", "kggen", "yaml", "jinja2") if m in sys.modules)
tools.all_tool_specs(); tools.schema_context_for_prompt(); print(loaded())
tools.handle_tool_call("search_nodes", {{"label": "Note"}}); print(loaded(), "{name}.nodes.item" in sys.modules)
"""
    assert (
        python("-c", program, cwd=folder_of(shop()).parent).stdout
        == "[]\n['pydantic'] False\n"
    )


def test_hidden_properties_are_in_no_spec_prompt_or_readme():
    folder = folder_of(shop())
    for file in [*folder.glob("specs/*"), folder / "README.md", folder / "schema.json"]:
        assert "secret" not in file.read_text(), file


def test_a_long_schema_is_listed_by_label_and_given_on_request():
    wide = {f"a_rather_long_property_name_{n}": "integer" for n in range(20)}
    nodes = {f"L{n}": {"properties": wide} for n in range(24)}
    built = package(json.dumps({"nodes": nodes, "generate": ["get_graph_schema"]}))
    assert "L23" in built.schema_context_for_prompt()
    assert "property_name" not in built.schema_context_for_prompt()
    with built.connect(":memory:") as graph:
        assert "property_name" not in graph.call("get_graph_schema").text
        text = graph.call("get_graph_schema", {"labels": ["L7"], "format": "json"}).text
        assert list(json.loads(text)["nodes"]["L7"]["properties"]) == list(wide)


EXAMPLES = sorted(
    [*ROOT.glob("examples/*/schema.yaml"), *ROOT.glob("examples/*/*_mcp.yaml")]
)


@pytest.mark.parametrize("manifest", EXAMPLES, ids=lambda path: path.parent.name)
def test_committed_examples_are_current(manifest):
    output = manifest.parent / f"{manifest.parent.name}_tools"
    assert (
        main(["build", str(manifest), "-o", str(output), "--check"]) == 0
    ), "run make examples"


def test_the_demo_shows_rows_and_a_refusal():
    shown = python("examples/movies/demo.py", cwd=ROOT).stdout
    assert '"The Salt Orchard"\t"drama"' in shown
    assert 'Did you mean "released"?' in shown


def test_a_wheel_builds_the_same_package_outside_the_checkout(tmp_path):
    for name in ("kggen", "templates"):
        shutil.copytree(ROOT / name, tmp_path / "source" / name)
    for name in ("pyproject.toml", "README.md"):
        shutil.copy(ROOT / name, tmp_path / "source")
    install = ["-m", "pip", "install", "--no-deps", "--target", "site", "./source"]
    assert python(*install, cwd=tmp_path).returncode == 0
    installed = {
        file.relative_to(tmp_path / "site")
        for file in (tmp_path / "site").rglob("*.py")
    }
    assert installed >= {file.relative_to(ROOT) for file in ROOT.glob("kggen/**/*.py")}
    manifest = folder_of(shop()).with_suffix(".yaml")
    program = "import kggen.cli, kggen.templates as t; print(t.__file__); raise SystemExit(kggen.cli.main())"
    check = ["build", manifest, "-o", folder_of(shop()), "--check"]
    ran = python(
        "-c",
        program,
        *check,
        cwd=tmp_path / "site",
        env={"KGGEN_CACHE": tmp_path / "cache"},
    )
    assert (ran.returncode, ran.stdout.startswith(str(tmp_path))) == (0, True), ran
