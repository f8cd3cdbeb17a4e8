"""What a tool asks of the outside world.

A tool is a generator. It yields steps, is sent what they give, and does no I/O of its
own, so the same code serves sync callers, async callers and `handle_tool_call`.
"""

from collections.abc import Callable, Generator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple, TypeVar

from .errors import ToolError

BATCH_ROWS = 1000


@dataclass(slots=True)
class Query:
    """One statement in one transaction. It gives a `Table`."""

    cypher: str
    params: Mapping[str, Any]
    writes: bool = False
    columns: Sequence[str] = ()
    """Set when the statement can be a subquery, so that its rows travel as one."""
    max_rows: int | None = None
    timeout_s: float | None = None
    constraints: Sequence[tuple[str, tuple[str, ...]]] = ()
    """The labels and properties whose uniqueness it relies on."""
    autocommit: bool = False
    """It manages its own transactions, or whether it writes is not known."""
    sink: "Callable[[Table], None] | None" = None
    """Takes the rows in batches as they arrive; the `Table` then has none."""
    row_weight: float = 1
    """How many plain rows' memory one of its rows takes, where all are held at once."""
    standalone: bool = True
    """Its rows are the tool's answer, so `handle_tool_call` may hand it out."""
    by_hand: bool = False
    """kggen did not write it, so any text in it may name a property."""
    headers: Sequence[str] = ()
    """The names of its columns as Neo4j gives them, if `columns` does not say."""


class Table(NamedTuple):
    columns: Sequence[str]
    rows: list[list[Any]]

    def dicts(self) -> list[dict[str, Any]]:
        return [dict(zip(self.columns, row, strict=True)) for row in self.rows]


class Unchanged(Table):
    """The rows of a write that, by the engine's counters, changed nothing."""


class Invoke(NamedTuple):
    """A call to a hook, or to something else that blocks. It gives what that returns."""

    name: str
    function: Callable[..., Any]
    arguments: tuple[Any, ...] = ()


class Pause(NamedTuple):
    seconds: float


T = TypeVar("T")
Step = Query | Invoke | Pause
Plan = Generator[Step, Any, T]


def relay(plan: Plan[T], handle: Callable[[Any], Plan[Any]]) -> Plan[T]:
    """`plan`, with each of its steps replaced by the plan that `handle` makes of it."""
    try:
        step = next(plan)
        while True:
            try:
                outcome = yield from handle(step)
            except ToolError as error:
                step = plan.throw(error)
            else:
                step = plan.send(outcome)
    except StopIteration as stop:
        result: T = stop.value
        return result


def complete(plan: Generator[Any, Any, T], perform: Callable[[Any], Any]) -> T:
    """Carry out a plan with a function that blocks."""
    try:
        step = next(plan)
        while True:
            try:
                outcome = perform(step)
            except ToolError as error:
                step = plan.throw(error)
            else:
                step = plan.send(outcome)
    except StopIteration as stop:
        result: T = stop.value
        return result
