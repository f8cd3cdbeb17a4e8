"""The async graph object: it carries out the same plans, awaiting each step."""

import asyncio
import inspect
from collections.abc import Awaitable, Callable, Generator, Mapping
from typing import TYPE_CHECKING, Any, Self, Unpack

from .client import Client, Options, R, invoking
from .engines import open_async_engine
from .errors import ToolError
from .plan import Invoke, Pause, Plan, Step, T
from .results import Result

if TYPE_CHECKING:
    from .agents.conversation import AgentRun


class BaseAsyncGraph(Client):
    """Safe to share between the tasks of one event loop."""

    def __init__(self, address: Any = None, **options: Unpack[Options]) -> None:
        auth, database = options.get("auth"), options.get("database")
        self._awaited = open_async_engine(address, auth=auth, database=database)
        super().__init__(self._awaited, options)

    async def call(self, name: str, arguments: Any = None) -> Result:
        """Run a model's call. Its mistakes, and the database's errors, are results."""
        return await self._run(self._plan_call(name, arguments))

    async def respond(self, response: Any) -> list[Any]:
        """Run a vendor response's calls to these tools, and give the result messages."""
        from .agents.conversation import respond

        return await _complete(respond(self, response), self._take_turn)

    async def run_agent(
        self, client: Any, question: str, *, model: str, **options: Any
    ) -> "AgentRun":
        """As `Graph.run_agent`, with a vendor's async or sync client."""
        from .agents.conversation import run_agent

        client = getattr(client, "aio", client)  # Gemini has one client for both
        turns = run_agent(self, client, question, model, options)
        return await _complete(turns, self._take_turn)

    def mcp_server(self) -> Any:
        """These tools as a low-level `Server` of the `mcp` SDK, to run as you like."""
        from .serve.server import mcp_server

        return mcp_server(self)

    async def execute(
        self, cypher: str, params: Mapping[str, Any] | None = None
    ) -> list[dict[str, Any]]:
        """Run the program's own Cypher, with no checks and no limits."""
        return await self._run(self._plan_execute(cypher, params))

    async def setup(self, *, dry_run: bool = False) -> list[str]:
        """Create the missing constraints and indexes, and return their statements."""
        return await self._run(self._plan_setup(dry_run))

    async def close(self) -> None:
        if self._resources:
            await asyncio.to_thread(self._close_resources)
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
        return await _complete(plan, self._perform)

    async def _take_turn(self, step: Any) -> Any:
        if callable(step):
            return await _unblocked(step)
        return await asyncio.gather(*(self.call(c.name, c.arguments) for c in step))

    async def _perform(self, step: Step) -> Any:
        if isinstance(step, Pause):
            return await asyncio.sleep(step.seconds)
        if not isinstance(step, Invoke):
            return await self._awaited.arun(step)
        with invoking(step):
            return await _unblocked(step.function, *step.arguments)


async def _unblocked(function: Callable[..., Any], *arguments: Any) -> Any:
    """Call a function that may block, or give an awaitable, without holding up the loop."""
    if inspect.iscoroutinefunction(function):
        return await function(*arguments)
    outcome = await asyncio.to_thread(function, *arguments)
    return await outcome if inspect.isawaitable(outcome) else outcome


async def _complete(
    plan: Generator[Any, Any, T], perform: Callable[[Any], Awaitable[Any]]
) -> T:
    try:
        step = next(plan)
        while True:
            try:
                outcome = await perform(step)
            except ToolError as error:
                step = plan.throw(error)
            else:
                step = plan.send(outcome)
    except StopIteration as stop:
        result: T = stop.value
        return result
    finally:
        plan.close()  # a cancelled plan cleans up now, not when it is collected
