"""The graph object: it carries out plans, one blocking step at a time."""

import time
from collections.abc import Mapping
from typing import Any, Self, Unpack

from .client import Client, Options, R, invoking
from .engines import open_engine
from .errors import ToolError
from .plan import Invoke, Pause, Plan, Step, T, complete
from .results import Result


class BaseGraph(Client):
    """Safe to share between threads."""

    def __init__(self, address: Any = None, **options: Unpack[Options]) -> None:
        auth, database = options.get("auth"), options.get("database")
        self._blocking = open_engine(address, auth=auth, database=database)
        super().__init__(self._blocking, options)

    def call(self, name: str, arguments: Any = None) -> Result:
        """Run a model's call. Its mistakes, and the database's errors, are results."""
        return self._run(self._plan_call(name, arguments))

    def execute(
        self, cypher: str, params: Mapping[str, Any] | None = None
    ) -> list[dict[str, Any]]:
        """Run the program's own Cypher, with no checks and no limits."""
        return self._run(self._plan_execute(cypher, params))

    def setup(self, *, dry_run: bool = False) -> list[str]:
        """Create the missing constraints and indexes, and return their statements."""
        return self._run(self._plan_setup(dry_run))

    def close(self) -> None:
        self._blocking.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def _rows(
        self, name: str, row: type[R] | Mapping[str, type[R]], arguments: dict[str, Any]
    ) -> list[R]:
        return self._run(self._plan_rows(name, row, arguments))

    def _run(self, plan: Plan[T]) -> T:
        return complete(plan, self._perform)

    def _perform(self, step: Step) -> Any:
        if isinstance(step, Pause):
            return time.sleep(step.seconds)
        if not isinstance(step, Invoke):
            return self._blocking.run(step)
        with invoking(step):
            outcome = step.function(*step.arguments)
        if hasattr(outcome, "__await__"):
            message = f"{step.name} is a coroutine function, which needs connect_async."
            raise ToolError("unavailable", message)
        return outcome
