"""The async graph object: it carries out the same plans, awaiting each step."""

import asyncio
import inspect
from collections.abc import Generator, Mapping
from typing import Any, Self, Unpack

from .client import Client, Options, R, invoking
from .engines import open_async_engine
from .errors import ToolError
from .plan import Invoke, Pause, Plan, Step, T
from .results import Result


class BaseAsyncGraph(Client):
    """Safe to share between the tasks of one event loop."""

    def __init__(self, address: Any = None, **options: Unpack[Options]) -> None:
        auth, database = options.get("auth"), options.get("database")
        self._awaited = open_async_engine(address, auth=auth, database=database)
        super().__init__(self._awaited, options)

    async def call(self, name: str, arguments: Any = None) -> Result:
        """Run a model's call. Its mistakes, and the database's errors, are results."""
        return await self._run(self._plan_call(name, arguments))

    async def execute(
        self, cypher: str, params: Mapping[str, Any] | None = None
    ) -> list[dict[str, Any]]:
        """Run the program's own Cypher, with no checks and no limits."""
        return await self._run(self._plan_execute(cypher, params))

    async def setup(self, *, dry_run: bool = False) -> list[str]:
        """Create the missing constraints and indexes, and return their statements."""
        return await self._run(self._plan_setup(dry_run))

    async def close(self) -> None:
        await self._awaited.aclose()

    def __await__(self) -> Generator[Any, None, Self]:
        return self.__aenter__().__await__()

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *exception: object) -> None:
        await self.close()

    async def _rows(
        self, name: str, row: type[R] | Mapping[str, type[R]], arguments: dict[str, Any]
    ) -> list[R]:
        return await self._run(self._plan_rows(name, row, arguments))

    async def _run(self, plan: Plan[T]) -> T:
        try:
            step = next(plan)
            while True:
                try:
                    outcome = await self._perform(step)
                except ToolError as error:
                    step = plan.throw(error)
                else:
                    step = plan.send(outcome)
        except StopIteration as stop:
            result: T = stop.value
            return result

    async def _perform(self, step: Step) -> Any:
        if isinstance(step, Pause):
            return await asyncio.sleep(step.seconds)
        if not isinstance(step, Invoke):
            return await self._awaited.arun(step)
        with invoking(step):
            outcome = await asyncio.to_thread(step.function, *step.arguments)
            return await outcome if inspect.isawaitable(outcome) else outcome
