"""The files under a manifest's source roots, less dotfiles and links that lead out."""

import os
import posixpath
import re
import time
from collections.abc import Callable, Iterator, Sequence
from fnmatch import fnmatchcase
from importlib.resources import files
from pathlib import Path, PurePath, PurePosixPath
from typing import NamedTuple

from .errors import ToolError, invalid, shorten

_LONGEST_PATH = 4096
_LONGEST_GLOB = 200


class Entry(NamedTuple):
    name: str
    """What a model calls it. It never tells where the root is."""
    path: Path
    is_folder: bool


class Deadline:
    def __init__(self, seconds: float) -> None:
        self._seconds = seconds
        self._end = time.monotonic() + seconds

    def check(self) -> None:
        if time.monotonic() > self._end:
            message = f"The search took more than {self._seconds:g} s. Narrow it."
            raise ToolError("timeout", message)


class SourceTree:
    """The roots, laid over each other. A file that an earlier root covers is `@2/name`."""

    def __init__(self, package: str, roots: Sequence[str], deadline: Deadline) -> None:
        variable = f"{package.rpartition('.')[2].upper()}_SOURCE_ROOT"
        home = Path(str(files(package))).resolve()
        if override := os.environ.get(variable):
            home, roots = Path(), [root for root in override.split(os.pathsep) if root]
        real = (Path(os.path.realpath(home / root)) for root in roots)
        self._roots = [root for root in dict.fromkeys(real) if os.path.isdir(root)]
        self.deadline = deadline
        if not self._roots:
            message = f"The source folder is missing. The program can set {variable}."
            raise ToolError("unavailable", message)

    def file(self, given: str, argument: str) -> Entry:
        name = _normal(given, argument)
        places = [(root, name) for root in self._roots]
        if covered := re.fullmatch(r"@([1-9][0-9]{0,5})/(.+)", name):
            number = int(covered[1])
            places += [(root, covered[2]) for root in self._roots[number - 1 : number]]
        found = [entry for place in places if (entry := self._entry(*place))]
        for entry in found:
            if not entry.is_folder:
                return entry._replace(name=name)
        if found:
            raise invalid(argument, f'"{shorten(name, 100)}" is a folder, not a file.')
        raise _not_found(argument, "file", name)

    def walk(self, given: str = ".", depth: int | None = None) -> Iterator[Entry]:
        """What is in a folder, root by root, in the order of the names."""
        name = _normal(given, "path")
        starts = [(root, self._entry(root, name)) for root in self._roots]
        folders = [(root, start) for root, start in starts if start and start.is_folder]
        if not folders:
            raise _not_found("path", "folder", name)
        for root, start in folders:
            number = self._roots.index(root)
            for entry in self._descend(root, start, depth):
                earlier = (self._entry(r, entry.name) for r in self._roots[:number])
                if not any(e and e.is_folder == entry.is_folder for e in earlier):
                    yield entry
                elif not entry.is_folder:
                    yield entry._replace(name=f"@{number + 1}/{entry.name}")

    def _descend(self, root: Path, start: Entry, depth: int | None) -> Iterator[Entry]:
        levels = [self._children(root, start)]
        while levels:
            self.deadline.check()
            entry, is_link = next(levels[-1], (None, False))
            if entry is None:
                levels.pop()
                continue
            yield entry
            # What a link leads to is reached under its own name, and a cycle never ends.
            if entry.is_folder and not is_link and len(levels) != depth:
                levels.append(self._children(root, entry))

    def _children(self, root: Path, folder: Entry) -> Iterator[tuple[Entry, bool]]:
        try:
            with os.scandir(folder.path) as listing:
                children = sorted(listing, key=lambda child: child.name)
        except OSError:
            return
        for child in children:
            if child.name.startswith("."):
                continue
            name = f"{folder.name}/{child.name}".removeprefix("./")
            if child.is_file(follow_symlinks=False):
                yield Entry(name, Path(child.path), False), False
            elif entry := self._entry(root, name):
                yield entry, entry.path != Path(child.path)

    def _entry(self, root: Path, name: str) -> Entry | None:
        """None for what is missing, leads out or to a dotfile, or is a pipe or device."""
        try:
            real = Path(os.path.realpath(root / name, strict=True))
            is_inside = any(
                real.is_relative_to(r) and not _is_hidden(real.relative_to(r))
                for r in self._roots
            )
            if is_inside and (real.is_dir() or real.is_file()):
                return Entry(name, real, real.is_dir())
        except (OSError, ValueError):
            pass
        return None


def glob_test(glob: str | None) -> Callable[[str], bool]:
    """As in ripgrep: a name or a path, with `**`, `{a,b}` and a leading `!`."""
    if not glob:
        return lambda name: True
    if len(glob) > _LONGEST_GLOB or glob.count("{") > 2 or glob.count("**") > 4:
        raise invalid("glob", "too long or too involved. Use a simpler one.")
    choices = [
        (
            choice.removeprefix("./").strip("/").split("/")
            if "/" in choice
            else ["**", choice]
        )
        for choice in _alternatives(glob.removeprefix("!"))
    ]

    def matches(name: str) -> bool:
        parts = re.sub(r"^@[0-9]+/", "", name).split("/")
        return any(_fits(parts, choice) for choice in choices) != glob.startswith("!")

    return matches


def _alternatives(glob: str) -> list[str]:
    braces = re.search(r"\{([^{}]*)\}", glob)
    if not braces:
        return [glob]
    before, after = glob[: braces.start()], glob[braces.end() :]
    return [
        g for one in braces[1].split(",") for g in _alternatives(before + one + after)
    ]


def _fits(parts: list[str], patterns: list[str]) -> bool:
    used = {0}  # how many parts the patterns so far can stand for
    for pattern in patterns:
        if pattern == "**":
            used = set(range(min(used, default=len(parts) + 1), len(parts) + 1))
        else:
            used = {
                n + 1 for n in used if n < len(parts) and fnmatchcase(parts[n], pattern)
            }
    return len(parts) in used


def _normal(given: str, argument: str) -> str:
    if len(given) > _LONGEST_PATH:
        raise invalid(argument, f"longer than {_LONGEST_PATH} characters.")
    name = posixpath.normpath(given.replace(os.sep, "/"))
    if PurePath(name).anchor or _is_hidden(PurePosixPath(name)):
        problem = (
            "give a path inside the source folder, relative to it, with no dotfile."
        )
        raise ToolError("refused", f"{argument}: {problem}")
    return name


def _is_hidden(path: PurePath) -> bool:
    """This goes for `..` too."""
    return any(part.startswith(".") for part in path.parts)


def _not_found(argument: str, kind: str, name: str) -> ToolError:
    problem = f'there is no {kind} "{shorten(name, 100)}" among the sources.'
    return ToolError("not-found", f"{argument}: {problem}")
