"""The syntax tree. Every node knows its offsets in the statement."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import dataclass_transform


@dataclass_transform(eq_default=False, field_specifiers=(field,))
class _Tree:
    """Makes each subclass a dataclass that is hashed by identity."""

    def __init_subclass__(cls) -> None:
        dataclass(eq=False, repr=False)(cls)


class Node(_Tree):
    start: int
    end: int

    def children(self) -> Iterator["Node"]:
        for value in vars(self).values():
            if isinstance(value, Node):
                yield value
            elif isinstance(value, list):
                yield from (item for item in value if isinstance(item, Node))

    def walk(self) -> Iterator["Node"]:
        """This node and all below it, in no set order."""
        pending = [self]
        while pending:
            node = pending.pop()
            yield node
            pending += node.children()


class Name(Node):
    name: str


# Expressions


class Expression(Node):
    pass


class Literal(Expression):
    value: str | int | float | bool | None


class Parameter(Expression):
    name: str


class Variable(Expression):
    name: str


class Template(Expression):
    """An interpolated string."""

    values: list[Expression]


class ListOf(Expression):
    items: list[Expression]


class Entry(Node):
    key: Name
    value: Expression


class MapOf(Expression):
    entries: list[Entry]


class MapProjection(Expression):
    subject: Variable
    entries: list[Entry]
    everything: Node | None  # `.*`


class Access(Expression):
    subject: Expression
    key: Name


class Index(Expression):
    subject: Expression
    index: Expression


class Slice(Expression):
    subject: Expression
    bounds: list[Expression]


class Unary(Expression):
    operator: str  # NOT, +, -, IS NULL, IS NOT NULL, IS TYPED or IS NORMALIZED
    operand: Expression


class Chain(Expression):
    """Operators of one precedence, kept flat so that a long sum is not a deep tree."""

    operators: list[str]
    operands: list[Expression]


class Labels(Node):
    operator: str  # "name", "$" (dynamic), "%", "!", "&" or "|"
    name: str = ""
    operands: list["Labels"] = field(default_factory=list)
    dynamic: Expression | None = None


class LabelTest(Expression):
    subject: Expression
    labels: Labels


class Call(Expression):
    function: Name
    arguments: list[Expression]
    distinct: bool = False


class CaseSubject(Expression):
    """Stands for `x` in each test of `CASE x WHEN ...`."""


class Branch(Node):
    tests: list[Expression]
    result: Expression


class Case(Expression):
    subject: Expression | None
    branches: list[Branch]
    default: Expression | None


class Iteration(Expression):
    form: str  # LIST (a comprehension), ALL, ANY, NONE, SINGLE, REDUCE or ALLREDUCE
    variable: Variable
    items: Expression
    where: Expression | None
    result: Expression | None
    accumulator: Variable | None = None
    initial: Expression | None = None


class PatternExpression(Expression):
    """A pattern as a test, as `shortestPath(...)`, or with `result` a comprehension."""

    path: "Path"
    where: Expression | None = None
    result: Expression | None = None


class Subquery(Expression):
    form: str  # EXISTS, COUNT or COLLECT
    query: "Query"


# Patterns


class Element(Node):
    variable: Variable | None
    labels: Labels | None
    properties: MapOf | Parameter | None
    where: Expression | None


class NodePattern(Element):
    pass


class RelationshipPattern(Element):
    direction: str  # "right", "left" or "both"
    fewest: int | None  # the least number of hops, if that number is given
    quantified: bool  # by `+`, `*` or `{m,n}` after the arrow


class Group(Node):
    path: "Path"
    where: Expression | None
    quantified: bool


class Path(Node):
    variable: Variable | None
    parts: list[NodePattern | RelationshipPattern | Group]
    shortest: str | None = None  # SHORTESTPATH or ALLSHORTESTPATHS
    selective: bool = False  # has ANY, SHORTEST or the like before it
    count: Expression | None = None  # the k of `SHORTEST k`


# Clauses


class Clause(Node):
    keyword: str


class Search(Node):
    variable: Variable
    query: Expression
    where: Expression | None
    limit: Expression
    score: Variable | None


class Match(Clause):
    paths: list[Path]
    where: Expression | None
    optional: bool = False
    search: Search | None = None


class Item(Node):
    """Its offsets are those of the expression, with any parentheses."""

    expression: Expression
    alias: Variable | None


class Projection(Clause):
    """WITH, RETURN, LET, FILTER, or ORDER BY, SKIP and LIMIT on their own."""

    items: list[Item] = field(default_factory=list)
    star: Node | None = None
    distinct: bool = False
    group_by: list[Expression] | None = None
    order: list[Expression] = field(default_factory=list)
    order_end: int | None = None
    skip: Expression | None = None
    limit: Expression | None = None
    where: Expression | None = None


class Unwind(Clause):
    items: Expression
    variable: Variable


class LoadCsv(Clause):
    url: Expression
    variable: Variable
    headers: bool


class Change(Node):
    """One item of SET or REMOVE."""

    target: Expression
    operator: str | None = None  # = or +=
    value: Expression | None = None


class Update(Clause):
    """SET, REMOVE, ON CREATE or ON MATCH."""

    changes: list[Change]


class Create(Clause):
    """CREATE, INSERT or MERGE."""

    paths: list[Path]
    actions: list[Update]


class Delete(Clause):
    targets: list[Expression]


class Foreach(Clause):
    variable: Variable
    items: Expression
    clauses: list[Clause]


class ProcedureCall(Clause):
    procedure: Name
    arguments: list[Expression] | None  # None without parentheses
    yields: list[Item]
    star: Node | None
    where: Expression | None
    optional: bool


class Batching(Node):
    """IN TRANSACTIONS."""

    amounts: list[Expression]
    status: Variable | None


class SubqueryCall(Clause):
    query: "Query"
    imports: list[Variable] | None  # None without a scope clause
    imports_all: bool
    optional: bool
    batching: Batching | None


class Use(Clause):
    graph: Expression | None


class Finish(Clause):
    pass


class Command(Clause):
    """A schema or administration command: recognised, but not parsed."""

    parameters: list[Parameter]


# Queries


class Query(Node):
    pass


class Clauses(Query):
    clauses: list[Clause]


class Union(Query):
    parts: list[Query]
    joints: list[Name]  # UNION or UNION ALL


class Conditional(Query):
    tests: list[Expression]
    parts: list[Query]  # one more than `tests` when there is an ELSE


class Sequence(Query):
    """Queries joined by NEXT, or one query in braces."""

    parts: list[Query]


class Statement(Node):
    query: Query
    options: list[str]  # CYPHER and its version, EXPLAIN, PROFILE
    csv: bool
