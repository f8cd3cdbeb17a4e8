"""The output folder. Only files that a build recorded are ever replaced or deleted."""

import hashlib
import json
import signal
import tempfile
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

RECORD = ".kggen.json"


class Refused(Exception):
    """The folder holds something that the build would destroy."""


def digest(text: str) -> str:
    return hashlib.sha256(text.encode(errors="replace")).hexdigest()[:32]


def with_record(files: Mapping[str, str]) -> dict[str, str]:
    hashes = {path: digest(text) for path, text in files.items()}
    return {**files, RECORD: json.dumps({"files": hashes}, indent=2) + "\n"}


@dataclass(frozen=True)
class Change:
    """`old` or `new` is None where the file is absent."""

    path: str
    old: str | None
    new: str | None
    obstacle: str | None
    """Why it needs --force."""


class Folder:
    def __init__(self, root: Path) -> None:
        self.root = root.resolve()
        if self.root.exists() and not self.root.is_dir():
            raise Refused(f"{root} is a file, not a folder")
        self._recorded = self._read_record()

    def read(self, path: str) -> str | None:
        """With line ends as kggen writes them, whatever git made of them."""
        try:
            return (self.root / path).read_text(encoding="utf-8", errors="replace")
        except FileNotFoundError:
            return None

    def recorded_files(self) -> dict[str, str]:
        """The files of the last build, as they are now."""
        return {path: self.read(path) or "" for path in self._recorded}

    def changes(self, files: Mapping[str, str]) -> list[Change]:
        wanted = with_record(files)
        changes = []
        for path in dict.fromkeys([*self._recorded, *wanted]):
            old, new = self.read(path), wanted.get(path)
            if old != new:
                changes.append(Change(path, old, new, self._obstacle(path, old)))
        return changes

    def apply(self, changes: list[Change], *, force: bool) -> None:
        """All of them, or none."""
        for change in changes:
            if not self._holds(change.path):
                raise Refused(f"{change.path} leads out of {self.root} through a link")
        obstacles = [f"  {c.path}: {c.obstacle}" for c in changes if c.obstacle]
        if obstacles and not force:
            advice = "Nothing was written. Move them, or pass --force to replace them."
            raise Refused(
                "\n".join(
                    [f"these files in {self.root} would be lost:", *obstacles, advice]
                )
            )
        if not changes:
            return
        self.root.parent.mkdir(parents=True, exist_ok=True)
        # Inside the folder where it exists, since it may be a file system of its own.
        near = self.root if self.root.exists() else self.root.parent
        with (
            _uninterrupted(),
            tempfile.TemporaryDirectory(prefix=".kggen-", dir=near) as work,
        ):
            staged, kept = Path(work, "new"), Path(work, "old")
            for change in changes:
                if change.new is not None:
                    _make_room(staged / change.path).write_bytes(change.new.encode())
            if self.root.exists():
                self._swap(changes, staged, kept)
            else:
                staged.rename(self.root)

    def _swap(self, changes: list[Change], staged: Path, kept: Path) -> None:
        """The record moves last, so that a build can finish what a killed one began."""
        moves = []
        for change in changes:
            target = self.root / change.path
            moves += [(target, kept / change.path)] if change.old is not None else []
            moves += [(staged / change.path, target)] if change.new is not None else []
        done: list[tuple[Path, Path]] = []
        try:
            for source, destination in moves:
                source.replace(_make_room(destination))
                done.append((source, destination))
        except BaseException:
            for source, destination in reversed(done):
                destination.replace(source)
            raise
        finally:
            for change in changes:
                self._prune((self.root / change.path).parent)

    def _prune(self, folder: Path) -> None:
        with suppress(OSError):
            while folder != self.root:
                folder.rmdir()
                folder = folder.parent

    def _obstacle(self, path: str, old: str | None) -> str | None:
        if old is None or path == RECORD:
            return None
        if path not in self._recorded:
            return "not written by kggen"
        return (
            "edited since it was built" if digest(old) != self._recorded[path] else None
        )

    def _holds(self, path: str) -> bool:
        return (self.root / path).parent.resolve().is_relative_to(self.root)

    def _read_record(self) -> dict[str, str]:
        """Empty if it is unreadable, as after a merge conflict; then no file is kggen's."""
        try:
            hashes = dict(json.loads(self.read(RECORD) or "")["files"])
        except (ValueError, TypeError, KeyError):
            return {}
        return {path: value for path, value in hashes.items() if self._holds(path)}


def _make_room(file: Path) -> Path:
    file.parent.mkdir(parents=True, exist_ok=True)
    return file


@contextmanager
def _uninterrupted() -> Iterator[None]:
    """Hold back Ctrl-C and `kill` for the moment that writing takes, where that can be."""
    if not hasattr(signal, "pthread_sigmask"):
        yield
        return
    before = signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT, signal.SIGTERM})
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, before)
