"""The rules on which clause may follow which."""

from collections.abc import Iterator
from itertools import pairwise

from . import tree

UPDATES = (tree.Create, tree.Update, tree.Delete, tree.Foreach)
_READS = (tree.Match, tree.Unwind, tree.LoadCsv, tree.ProcedureCall, tree.SubqueryCall)
Fault = tuple[tree.Clause, str, str]  # with a message and a suggestion


def returns(query: tree.Query) -> bool:
    while isinstance(query, tree.Union | tree.Conditional | tree.Sequence):
        query = query.parts[-1]
    return isinstance(query, tree.Clauses) and query.clauses[-1].keyword == "RETURN"


def order_faults(clauses: list[tree.Clause]) -> Iterator[Fault]:
    for before, clause in pairwise(clauses):
        if before.keyword in ("RETURN", "FINISH"):
            advice = "Use WITH to pass rows on."
            if clause.keyword in ("ORDER", "SKIP", "OFFSET", "LIMIT"):
                advice = "The order is ORDER BY, SKIP, LIMIT, each at most once."
            yield clause, f"nothing can follow {before.keyword} and its paging", advice
        if isinstance(clause, tree.Use) and before is not clauses[0]:
            yield clause, "USE must come first", "Move it to the start."


def ending_faults(clauses: list[tree.Clause]) -> Iterator[Fault]:
    last = clauses[-1]
    if isinstance(last, tree.ProcedureCall):
        alone = all(isinstance(clause, tree.Use) for clause in clauses[:-1])
        complete = not last.where and (alone or not last.yields)
    elif isinstance(last, tree.SubqueryCall):
        complete = not returns(last.query) and not (
            last.batching and last.batching.status
        )
    else:
        complete = last.keyword == "RETURN" or isinstance(
            last, (*UPDATES, tree.Finish, tree.Command)
        )
    if not complete:
        yield last, f"a query cannot end with {last.keyword}", "Add a RETURN."


def reads_after_writes(clauses: list[tree.Clause]) -> Iterator[Fault]:
    """Cypher 5 needs a WITH between them; Cypher 25 does not."""
    for before, clause in pairwise(clauses):
        if isinstance(clause, _READS) and isinstance(before, UPDATES):
            message = (
                f"Cypher 5 needs WITH between {before.keyword} and {clause.keyword}"
            )
            yield clause, message, "Put `WITH *` before it."
