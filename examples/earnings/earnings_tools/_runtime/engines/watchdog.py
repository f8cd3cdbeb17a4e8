"""One thread that interrupts calls which have outlived their time."""

import threading
import time
from collections.abc import Callable
from contextlib import suppress
from typing import Any

_TICK_S = 0.25


class Watchdog:
    """Its thread runs only while there is something to watch."""

    def __init__(self, interrupt: Callable[[Any], None]) -> None:
        self._interrupt = interrupt
        self._deadlines: dict[Any, float] = {}
        self._lock = threading.Lock()
        self._running = False

    def watch(self, subject: Any, seconds: float) -> None:
        with self._lock:
            self._deadlines[subject] = time.monotonic() + seconds
            if not self._running:
                self._running = True
                threading.Thread(target=self._patrol, daemon=True).start()

    def is_overdue(self, subject: Any) -> bool:
        return self._deadlines.get(subject, float("inf")) < time.monotonic()

    def release(self, subject: Any) -> None:
        with self._lock:
            self._deadlines.pop(subject, None)

    def _patrol(self) -> None:
        while True:
            time.sleep(_TICK_S)
            with self._lock:
                if not self._deadlines:
                    self._running = False
                    return
                for subject in filter(self.is_overdue, self._deadlines):
                    with suppress(OSError):
                        self._interrupt(subject)
