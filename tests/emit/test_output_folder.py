import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from kggen.cli import main
from tests.support.packages import write_manifest
from tests.support.shop import MANIFEST, shop

ONE = "nodes: {A: {}}\ngenerate: [search_nodes]"
TWO = "nodes: {B: {}}\ngenerate: [search_nodes]"


def contents(folder):
    return {
        str(f.relative_to(folder)): f.read_bytes()
        for f in folder.rglob("*")
        if f.is_file()
    }


@pytest.fixture
def out(tmp_path):
    return tmp_path / "out"


@pytest.fixture
def build(tmp_path, out):
    def run(text, *flags):
        return main(
            ["build", str(write_manifest(tmp_path, text)), "-o", str(out), *flags]
        )

    return run


def test_a_rebuild_removes_its_stale_files_and_keeps_the_users(build, out):
    build(ONE)
    (out / "nodes/mine.py").write_text("mine")
    assert build(TWO) == 0
    assert sorted(f.name for f in (out / "nodes").iterdir()) == [
        "__init__.py",
        "b.cypher",
        "b.py",
        "mine.py",
    ]


@pytest.mark.parametrize("path", ["nodes/a.py", "graph.py", "nodes/b.py"])
def test_edited_and_foreign_files_need_force(build, out, capsys, path):
    build(ONE)
    (out / path).write_text("mine")
    before = contents(out)
    assert build(TWO) == 1
    assert path in capsys.readouterr().err
    assert contents(out) == before
    assert build(TWO, "--force") == build(TWO, "--check") == 0


def test_check_names_what_differs_and_writes_nothing(build, out, capsys):
    assert build(ONE, "--check") == 1
    assert not out.exists()
    build(ONE)
    before = contents(out)
    assert build(TWO, "--check") == 1
    said = capsys.readouterr().out
    assert all(
        part in said
        for part in (
            "stale: nodes/a.py",
            "missing: nodes/b.py",
            '+Label = Literal["B"]',
        )
    )
    assert contents(out) == before
    (out / "graph.py").write_text("edited")
    assert build(ONE, "--check") == 1


def test_line_ends_that_git_changed_are_not_edits(build, out):
    build(ONE)
    for path, data in contents(out).items():
        (out / path).write_bytes(data.replace(b"\n", b"\r\n"))
    assert build(ONE, "--check") == build(TWO) == 0


def test_a_faulty_or_interrupted_build_leaves_the_folder_as_it_was(
    build, out, monkeypatch
):
    build(ONE)
    before = contents(out)
    assert build("nodes: {A: {key: x}}") == 1
    moves, replace = iter(range(100)), Path.replace

    def failing(source, target):
        if next(moves) == 7:
            raise KeyboardInterrupt
        return replace(source, target)

    monkeypatch.setattr(Path, "replace", failing)
    assert build(TWO) == 130
    assert contents(out) == before


def test_a_record_cannot_point_outside_the_folder(build, out, tmp_path):
    build(ONE)
    shutil.copy(out / "graph.py", tmp_path / "precious.py")
    record = json.loads((out / ".kggen.json").read_text())
    record["files"]["../precious.py"] = record["files"]["graph.py"]
    (out / ".kggen.json").write_text(json.dumps(record))
    assert build(TWO, "--force") == 0
    assert (tmp_path / "precious.py").exists()


def test_the_bytes_depend_on_the_manifest_alone(tmp_path):
    (tmp_path / "pyproject.toml").write_text("[tool.black]\nline-length = 30")
    write_manifest(tmp_path, MANIFEST)
    odd = {
        "PYTHONHASHSEED": "7",
        "LC_ALL": "C",
        "PYTHONUTF8": "0",
        "PYTHONCOERCECLOCALE": "0",
    }
    command = [
        sys.executable,
        "-m",
        "kggen",
        "build",
        "schema.yaml",
        "-o",
        "other_name",
    ]
    subprocess.run(command, cwd=tmp_path, env=os.environ | odd, check=True)
    usual = contents(Path(shop().__file__).parent)
    assert contents(tmp_path / "other_name") == {
        p: data for p, data in usual.items() if "__pycache__" not in p
    }


def test_wrong_usage_exits_with_2():
    with pytest.raises(SystemExit) as raised:
        main(["build", "schema.yaml"])
    assert raised.value.code == 2
