"""Rebuild whenever a source file changes."""

import sys
import time
from collections.abc import Callable, Iterable
from contextlib import suppress
from pathlib import Path

from kggen.runtime.errors import ToolError

POLL_S = 0.2

Stamps = dict[Path, tuple[int, int, int] | None]


def watch(
    paths_to_watch: Callable[[], list[Path]], rebuild: Callable[[], object]
) -> None:
    """Build now, and after each change, until Ctrl-C.

    The paths are asked for again after each build, since an edit may name new files.
    """
    with suppress(KeyboardInterrupt):
        before = _stamps(paths_to_watch())
        while True:
            try:
                rebuild()
            except (ToolError, OSError) as error:
                print(f"error: {error}", file=sys.stderr)
            paths = paths_to_watch()
            print("Watching for changes. Press Ctrl-C to stop.", file=sys.stderr)
            sys.stdout.flush()
            # The stamps from before the build, so that a save during it is not missed.
            built = {
                path: before.get(path, now) for path, now in _stamps(paths).items()
            }
            before = _wait_for_change(built)


def _wait_for_change(built: Stamps) -> Stamps:
    """Editors save in several steps, so a change counts once it has settled."""
    previous = built
    while True:
        time.sleep(POLL_S)
        current = _stamps(built)
        if current == previous != built:
            return current
        previous = current


def _stamps(paths: Iterable[Path]) -> Stamps:
    stamps: Stamps = dict.fromkeys(paths)
    for path in stamps:
        with suppress(OSError):
            status = path.stat()
            stamps[path] = status.st_mtime_ns, status.st_size, status.st_ino
    return stamps
