import asyncio
import os
import shutil
import subprocess
import sys
import tracemalloc

import pytest

from kggen.cli import main
from kggen.runtime.errors import ToolError
from kggen.runtime.line_search import PIECE_CHARS, pieces
from kggen.runtime.source_tree import Deadline, glob_test

FILES = {
    "data/a.txt": "\ufeffone\r\ntwo Tax\r\nthree\r\nfour\r\nfive tax\r\nsix",
    "data/sub/b.md": "tax\n",
    "data/binary.dat": "tax\0",
    "data/.env": "secret",
    "data/.git/config": "secret",
    "data-private/key.txt": "secret",
    "more/a.txt": "covered\n",
    "more/long/lines.txt": "".join(f"line {n}\n" for n in range(1, 2001)),
    "more/long/one.json": "a" * (PIECE_CHARS - 3) + "needle" + "a" * 8_000_000 + "!",
}
LINKS = {
    "data/out.txt": "../data-private/key.txt",
    "data/out": "../data-private",
    "data/env.txt": ".env",
    "data/sub/up": "..",
    "data/self": "self",
}


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    folder = tmp_path_factory.mktemp("project")
    for name, text in FILES.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(text.encode())
    if os.name == "posix":
        os.mkfifo(folder / "data/pipe")
        for name, target in LINKS.items():
            (folder / name).symlink_to(target)
    return folder


@pytest.fixture(scope="module")
def package(build, project):
    return build("source_roots: [./data, more]\nlimits: {max_bytes: 2000}", project)


@pytest.fixture
def call(package):
    with package.connect(":memory:") as graph:
        yield lambda name, **arguments: graph.call(name, arguments)


@pytest.mark.parametrize(
    ("arguments", "text"),
    [
        ({}, "(lines 1-6)\none\ntwo Tax\nthree\nfour\nfive tax\nsix"),
        ({"start_line": 2, "end_line": 3}, "(lines 2-3)\ntwo Tax\nthree"),
        ({"start_line": 9}, "(no lines from line 9 on)"),
        ({"grep": "x$", "grep_context": 0, "end_line": 5}, "2: two Tax\n5: five tax"),
        (
            {"grep": "ax", "grep_context": 1, "max_matches": 1},
            "1- one\n2: two Tax\n3- three\nThere is more. Call again with start_line=5.",
        ),
        ({"max_chars": 12}, "two Tax\nThere is more. Call again with start_line=3."),
    ],
)
def test_read_source(call, arguments, text):
    assert call("read_source", file_path="sub/../a.txt", **arguments).text.endswith(
        text
    )


def test_reading_goes_on_where_it_stopped(call):
    lines, more = [], True
    while more:
        result = call(
            "read_source", file_path="long/lines.txt", start_line=len(lines) + 1
        )
        assert len(result.text.encode()) <= 2000
        lines, more = lines + [row["text"] for row in result.rows], result.has_more
    assert lines == FILES["more/long/lines.txt"].splitlines()


def test_grep(call):
    assert call("grep", pattern="tax").text == "a.txt:5:five tax\nsub/b.md:1:tax"
    result = call(
        "grep", pattern="TAX", case_insensitive=True, context=1, max_results=1
    )
    assert result.text.startswith("a.txt-1-one\na.txt:2:two Tax\na.txt-3-three\nThere")
    assert not call("grep", pattern="tax", max_results=2).has_more
    assert call("grep", pattern="tax", glob="*.md").text == "sub/b.md:1:tax"
    assert call("grep", pattern="covered").text == "@2/a.txt:1:covered"
    assert call("read_source", file_path="@2/a.txt").rows[0]["text"] == "covered"
    assert "unclosed group" in call("grep", pattern="(").error.message


def test_list_source(call):
    top = ["a.txt", "binary.dat", "sub/", "@2/a.txt", "long/"]
    assert call("list_source").text.splitlines() == top
    assert call("list_source", path="long/", glob="*.json").text == "long/one.json"
    assert call("list_source", dirs_only=True).text == "sub/\nlong/"


@pytest.mark.parametrize(
    ("glob", "names"),
    [
        ("*.{md,py}", ["a.md", "x/b.py", "x/y/c.md"]),
        ("**/*.md", ["a.md", "x/y/c.md"]),
        ("x/*", ["x/b.py"]),
        ("./x/**", ["x/b.py", "x/y/c.md"]),
        ("!*.md", ["x/b.py"]),
    ],
)
def test_globs(glob, names):
    assert list(filter(glob_test(glob), ["a.md", "x/b.py", "x/y/c.md"])) == names


def test_nothing_outside_the_roots_is_reached(call, project):
    outside = ["../data-private/key.txt", str(project / "data-private/key.txt")]
    odd = [".env", ".git/config", "out.txt", "out/key.txt", "env.txt", "pipe", "self"]
    for path in [
        *outside,
        *odd,
        "sub/up/.env",
        "@2/../data-private/key.txt",
        "a\0",
        "",
    ]:
        result = call("read_source", file_path=path)
        assert result.error.code in ("refused", "not-found", "invalid-arguments")
        assert str(project) not in result.text
    for path in ["..", "/", "out", ".git"]:
        assert not call("list_source", path=path).ok
    assert call("grep", pattern="secret").text == "No matches."
    listed = call("list_source", depth=99).text
    assert not any(name in listed for name in ("env", "git", "out", "key", "up/a"))


def test_a_huge_line_is_searched_in_little_memory(call):
    call("grep", pattern="x", glob="*.md")  # imports the modules
    tracemalloc.start()
    [hit] = call("grep", pattern="needle").rows
    start = call("read_source", file_path="long/one.json")
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert "needle" in hit["text"] and len(hit["text"]) < 600
    assert start.has_more and len(start.text.encode()) <= 2000
    assert peak < 2_000_000
    # Its pieces are not lines.
    assert call("grep", pattern="a$|^a+!", glob="one.json").text == "No matches."
    assert call("grep", pattern="a!$").rows[0]["text"].endswith("a!")


def test_a_runaway_pattern_ends(call, project):
    assert call("grep", pattern="^(a+)+$").text == "No matches."
    for pattern in ["((a{50}){50}){50}", "(a{99}[[a](]){99}", "(?x)(a{99}) {99}"]:
        assert "counting repeats" in call("grep", pattern=pattern).error.message
    assert call("grep", pattern="(?x) nee dle # a comment").rows
    with (
        (project / "data/a.txt").open() as file,
        pytest.raises(ToolError, match="took"),
    ):
        list(pieces(file, Deadline(-1)))


def test_the_environment_can_name_other_roots(package, project, monkeypatch):
    async def listed():
        async with package.connect_async(":memory:") as graph:
            return await graph.call("list_source")

    variable = f"{package.__name__.upper()}_SOURCE_ROOT"
    monkeypatch.setenv(variable, str(project / "more"))
    assert asyncio.run(listed()).text == "a.txt\nlong/"
    monkeypatch.setenv(variable, str(project / "absent"))
    assert variable in asyncio.run(listed()).error.message


def test_a_project_can_move(tmp_path):
    first, second = tmp_path / "first", tmp_path / "deeper/second"
    (first / "data").mkdir(parents=True)
    (first / "data/a.txt").write_text("here")
    (first / "g_mcp.yaml").write_text("source_root: data")
    assert main(["build", f"{first}/g_mcp.yaml", "-o", f"{first}/src/g"]) == 0
    shutil.move(first, second)
    assert (
        main(["build", f"{second}/g_mcp.yaml", "-o", f"{second}/src/g", "--check"]) == 0
    )
    shown = subprocess.check_output(
        [sys.executable, "-m", "g", "--db", ":memory:", "call", "list_source"],
        env=os.environ | {"PYTHONPATH": str(second / "src")},
        cwd=tmp_path,
    )
    assert shown.split() == [b"a.txt"]
