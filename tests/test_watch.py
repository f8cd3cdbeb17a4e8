import pytest

from kggen import watch as watching
from kggen.runtime.errors import ToolError


@pytest.fixture
def drive(monkeypatch):
    """Runs `watch`, taking one step in place of each pause and Ctrl-C after the last."""

    def run(paths, rebuild, *steps):
        remaining = list(steps)

        def pause(_):
            if not remaining:
                raise KeyboardInterrupt
            remaining.pop(0)()

        monkeypatch.setattr(watching.time, "sleep", pause)
        watching.watch(paths, rebuild)

    return run


def wait():
    pass


def test_it_builds_at_once_and_after_each_settled_change(drive, tmp_path):
    path, built = tmp_path / "schema.yaml", []
    path.write_text("a")
    save = [path.unlink, lambda: path.write_text("bb"), wait]
    drive(
        lambda: [path], lambda: built.append(path.read_text()), wait, *save, wait, wait
    )
    assert built == ["a", "bb"]


def test_a_save_during_a_build_is_not_missed(drive, tmp_path):
    path, built = tmp_path / "schema.yaml", []
    path.write_text("a")

    def rebuild():
        built.append(path.read_text())
        if len(built) == 1:
            path.write_text("bb")

    drive(lambda: [path], rebuild, *[wait] * 5)
    assert built == ["a", "bb"]


def test_it_outlives_a_failure_and_follows_new_files(drive, tmp_path, capsys):
    query, paths, builds = tmp_path / "query.cypher", [], []

    def rebuild():
        paths.append(query)
        builds.append(query.exists())
        raise ToolError("refused", "edited by hand")

    drive(lambda: paths, rebuild, query.touch, wait, wait)
    assert builds == [False, True]
    assert capsys.readouterr().err.count("edited by hand") == 2
