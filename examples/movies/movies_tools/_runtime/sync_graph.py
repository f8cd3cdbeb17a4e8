"""The graph object: it carries out plans, one blocking step at a time."""

import time
from collections.abc import Awaitable, Coroutine, Mapping
from typing import TYPE_CHECKING, Any, Self, Unpack

from .client import Client, Options, R, invoking
from .engines import open_engine
from .errors import ToolError
from .plan import Invoke, Pause, Plan, Step, T, complete
from .results import Result

if TYPE_CHECKING:
    from .agents.conversation import AgentRun

_MOST_CALLS_AT_ONCE = 16


class BaseGraph(Client):
    """Safe to share between threads."""

    def __init__(self, address: Any = None, **options: Unpack[Options]) -> None:
        auth, database = options.get("auth"), options.get("database")
        self._blocking = open_engine(address, auth=auth, database=database)
        super().__init__(self._blocking, options)

    def call(self, name: str, arguments: Any = None) -> Result:
        """Run a model's call. Its mistakes, and the database's errors, are results."""
        return self._run(self._plan_call(name, arguments))

    def respond(self, response: Any) -> list[Any]:
        """Run a vendor response's calls to these tools, and give the result messages."""
        from .agents.conversation import respond

        return complete(respond(self, response), self._take_turn)

    def run_agent(
        self, client: Any, question: str, *, model: str, **options: Any
    ) -> "AgentRun":
        """Let a model answer a question with these tools.

        `options` are `max_turns` (10), `system`, `messages`, `format` and `strict`;
        any others go to the vendor's SDK.
        """
        from .agents.conversation import run_agent

        turns = run_agent(self, client, question, model, options)
        return complete(turns, self._take_turn)

    def execute(
        self, cypher: str, params: Mapping[str, Any] | None = None
    ) -> list[dict[str, Any]]:
        """Run the program's own Cypher, with no checks and no limits."""
        return self._run(self._plan_execute(cypher, params))

    def setup(self, *, dry_run: bool = False) -> list[str]:
        """Create the missing constraints and indexes, and return their statements."""
        return self._run(self._plan_setup(dry_run))

    def close(self) -> None:
        self._close_resources()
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
        try:
            return complete(plan, self._perform)
        finally:
            plan.close()

    def _take_turn(self, step: Any) -> Any:
        if callable(step):
            return _unawaited(step(), TypeError("an async client needs connect_async"))
        if len(step) == 1:
            return [self.call(step[0].name, step[0].arguments)]
        from concurrent.futures import ThreadPoolExecutor
        from contextvars import copy_context

        with ThreadPoolExecutor(_MOST_CALLS_AT_ONCE) as pool:
            running = [
                pool.submit(copy_context().run, self.call, call.name, call.arguments)
                for call in step
            ]
            return [future.result() for future in running]

    def _perform(self, step: Step) -> Any:
        if isinstance(step, Pause):
            return time.sleep(step.seconds)
        if not isinstance(step, Invoke):
            return self._blocking.run(step)
        with invoking(step):
            outcome = step.function(*step.arguments)
        message = f"{step.name} is a coroutine function, which needs connect_async."
        return _unawaited(outcome, ToolError("unavailable", message))


def _unawaited(outcome: Any, complaint: Exception) -> Any:
    if isinstance(outcome, Coroutine):
        outcome.close()
    if isinstance(outcome, Awaitable):
        raise complaint
    return outcome
