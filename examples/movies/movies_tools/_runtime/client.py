"""What the sync and async graphs share: everything but waiting."""

import logging
import os
import time
from collections.abc import Callable, Collection, Iterator, Mapping
from contextlib import contextmanager
from copy import copy
from functools import cache, partial
from typing import Any, ClassVar, NamedTuple, Self, TypedDict, TypeVar

from .catalog import Call, Catalog
from .dispatch import plan_call
from .engines import Engine
from .errors import ToolError, choices, shorten
from .history import History
from .indexes import set_up
from .plan import Invoke, Plan, Query, Step, relay
from .results import Answer, Result
from .rows import Row
from .specs import Specs, tools_in
from .validation import parse_arguments
from .visible import unwrapped

R = TypeVar("R", bound=Row)


class Write(NamedTuple):
    """What the `approve` hook sees before a tool changes the graph."""

    tool: str
    arguments: dict[str, Any]
    cypher: str
    params: Mapping[str, Any]


class Options(TypedDict, total=False):
    """With `connect_async`, a hook may also be a coroutine function."""

    auth: Any
    database: str | None
    toolset: str | None
    read_only: bool
    approve: Callable[[Write], Any] | None
    embed: Callable[..., Any] | None
    summarize: Callable[[str, str], Any] | None
    match_predicate: Callable[[str, Mapping[str, str]], Any] | None


class Client:
    _catalog: ClassVar[Catalog]

    def __init__(self, engine: Engine, options: Options) -> None:
        for name in options.keys() - Options.__optional_keys__:
            known = sorted(Options.__optional_keys__)
            raise TypeError(f'"{name}" is not an option. {choices(name, known)}')
        catalog, toolset = self._catalog, options.get("toolset")
        self.tool_names: Collection[str] = tuple(
            catalog.tools if toolset is None else tools_in(toolset, catalog.toolsets)
        )
        if options.get("read_only"):
            writing = self._writing_tools()
            self.tool_names = tuple(n for n in self.tool_names if n not in writing)
        self.history = History()
        self._engine = engine
        self._hooks: dict[str, Any] = {k: v for k, v in options.items() if callable(v)}
        self._bound: Mapping[str, Any] = {}
        self._resources: dict[str, Any] = {}
        self._log = logging.getLogger(catalog.package)

    def bind(self, /, **values: Any) -> Self:
        """A view with values for `bound` parameters, and a history of its own."""
        for name in values.keys() - set(self._catalog.bound):
            advice = choices(name, self._catalog.bound)
            raise ValueError(f'No tool has a bound parameter "{name}". {advice}')
        view = copy(self)
        view._bound = {**self._bound, **values}
        view.history = History()
        return view

    def all_tool_specs(
        self, format: str = "openai", *, strict: bool = False
    ) -> list[Any]:
        """The tools that this graph offers, as a vendor's SDK takes them."""
        return self._specs().select(format, strict, self.tool_names)

    def schema_context_for_prompt(self) -> str:
        """Text for the system prompt, which names only the tools that are offered."""
        return self._specs().prompt_for(self.tool_names)

    def openai_agents_tools(self, *, strict: bool = False) -> list[Any]:
        """For `agents.Agent(tools=...)`."""
        from .agents.frameworks import for_openai_agents

        return for_openai_agents(self, strict)

    def pydantic_ai_tools(self, *, strict: bool = False) -> list[Any]:
        """For `pydantic_ai.Agent(tools=...)`."""
        from .agents.frameworks import for_pydantic_ai

        return for_pydantic_ai(self, strict)

    def langchain_tools(self, *, strict: bool = False) -> list[Any]:
        """For `create_agent(model, tools)` or `model.bind_tools(tools)`."""
        from .agents.frameworks import for_langchain

        return for_langchain(self, strict)

    @classmethod
    def _specs(cls) -> Specs:
        package_folder = os.path.dirname(os.path.dirname(__file__))
        return Specs(package_folder, cls._catalog.toolsets)

    @classmethod
    @cache
    def _writing_tools(cls) -> frozenset[str]:
        specs = cls._specs().all_tool_specs("mcp")
        return frozenset(
            spec["name"] for spec in specs if not spec["annotations"]["readOnlyHint"]
        )

    def __repr__(self) -> str:
        return f"<{self._catalog.package}.{type(self).__name__} on {self._engine}>"

    def _plan_call(self, name: str, arguments: Any) -> Plan[Result]:
        call = self._new_call(typed=False)
        try:
            with _CallLog(self._log, name) as entry:
                answer = yield from self._answer(call, name, arguments)
                result = answer.result(call.limits.max_bytes)
                entry.rows = len(result.rows)
        except ToolError as error:
            self.history.add(shorten(str(name), 70), arguments, error=error.message)
            return Result.failure(error.with_traceback(None))
        self.history.add(name, arguments, result_count=len(result.rows))
        return result

    def _plan_rows(
        self, name: str, row: type[R] | Mapping[str, type[R]], arguments: dict[str, Any]
    ) -> Plan[list[R]]:
        call = self._new_call(typed=True)
        given = {key: value for key, value in arguments.items() if value is not None}
        with _CallLog(self._log, name) as entry:
            answer = yield from self._answer(call, name, given)
            if answer.has_more and not answer.asked_for_page:
                message = (
                    f"{name} ran, and has more than {call.limits.max_rows} rows. Ask "
                    "for a page, narrow the call, or raise max_rows in the manifest."
                )
                raise ToolError("too-many-rows", message)
            entry.rows = len(answer.rows)
        make = row[answer.label or ""] if isinstance(row, Mapping) else row
        return [
            make(zip(answer.columns, values, strict=True)) for values in answer.rows
        ]

    def _plan_execute(
        self, cypher: str, params: Mapping[str, Any] | None
    ) -> Plan[list[dict[str, Any]]]:
        query = Query(cypher, params or {}, autocommit=True, by_hand=True)
        table = yield from self._engine.attempt(query)
        return unwrapped(table).dicts()

    def _plan_setup(self, dry_run: bool) -> Plan[list[str]]:
        indexes = self._catalog.indexes()
        return self._engine.set_up(
            set_up(indexes, self._engine.embedded, dry_run), dry_run
        )

    def _new_call(self, typed: bool) -> Call:
        catalog, embedded = self._catalog, self._engine.embedded
        given = catalog, catalog.limits, self._bound, self._hooks, embedded, typed
        return Call(*given, resources=self._resources)

    def _close_resources(self) -> None:
        while self._resources:
            self._resources.popitem()[1].close()

    def _answer(self, call: Call, name: str, arguments: Any) -> Plan[Answer]:
        plan = plan_call(call, name, arguments, self.tool_names)
        return relay(plan, partial(self._step, call, name, arguments))

    def _step(self, call: Call, name: str, arguments: Any, step: Step) -> Plan[Any]:
        if not isinstance(step, Query):
            return (yield step)
        step.timeout_s = call.limits.timeout_s
        if step.writes and (approve := self._hooks.get("approve")):
            write = Write(name, parse_arguments(arguments), step.cypher, step.params)
            if not (yield Invoke("The approve hook", approve, (write,))):
                message = "This write was not approved. Nothing was changed."
                raise ToolError("refused", message)
        return (yield from self._engine.attempt(step))


class _CallLog:
    """Logs one call as it ends. Arguments and error messages may hold users' data."""

    __slots__ = ("_log", "_started", "_tool", "rows")

    def __init__(self, log: logging.Logger, tool: str) -> None:
        self._log, self._tool = log, tool
        self._started = time.perf_counter()
        self.rows = 0

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        if not self._log.isEnabledFor(logging.INFO):
            return
        code = _error_code(exception[1])
        facts = {
            # An unknown name is the model's own text, which may hold anything.
            "tool": "?" if code == "unknown-tool" else self._tool,
            "ms": 1000 * (time.perf_counter() - self._started),
            "rows": self.rows,
            "error_code": code,
        }
        message = "tool=%(tool)s ms=%(ms).1f rows=%(rows)d error=%(error_code)s"
        self._log.info(message, facts, extra=facts)


def _error_code(error: object) -> str | None:
    if isinstance(error, ToolError):
        return error.code
    if isinstance(error, Exception):
        return "internal"
    return None if error is None else "cancelled"


@contextmanager
def invoking(step: Invoke) -> Iterator[None]:
    try:
        yield
    except ToolError:
        raise
    except Exception as error:
        # Its message may hold a key or an address, so the model gets only the kind.
        message = f"{step.name} failed ({type(error).__name__})."
        raise ToolError("unavailable", message) from error
