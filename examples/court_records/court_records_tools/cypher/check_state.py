"""What the checker carries through a statement. The `check_` modules build on it in turn."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from typing import Any

from . import tree
from .bound import Pinned
from .catalog import Catalog
from .parameters import Parameters, Relation, Use
from .problems import Problem, Severity
from .scope import Scope, Symbol
from .types import BOOLEAN, INSTANTS, KINDS, OPAQUE, Type, family
from .wording import article, conversion, either, nearest

MAX_PROBLEMS = 50


class State(ABC):
    def __init__(
        self,
        text: str,
        catalog: Catalog | None,
        declared: Mapping[str, Type],
        options: list[str],
    ) -> None:
        self.text = text
        self.catalog = catalog
        self.declared = declared
        self.options = options
        self.problems: dict[Problem, None] = {}
        self.parameters = Parameters()
        self.types: dict[tree.Expression, Type] = {}
        self.elements: dict[tree.Element, Type] = {}
        self.symbols: dict[tree.Variable, Symbol] = {}
        self.ever_declared: set[str] = set()
        # Set and removed again, as for a lock: these need not be in the schema.
        self.scratch_properties: set[str] = set()
        self.pinned: Pinned = {}
        self.scope = Scope()
        # A subquery's variables from outside it, which WITH does not drop.
        self.constants = Scope()
        # The aggregates met so far, or None where they are not allowed.
        self.aggregates: list[tree.Call] | None = None
        self.grouped = False  # so that no aggregate is of zero rows
        self.alternative = False  # under OR, CASE or UNION
        self.case_subject: tree.Expression | None = None

    @abstractmethod
    def infer(self, expression: tree.Expression) -> Type:
        """Check an expression in the current scope, and give its type."""

    @abstractmethod
    def match(self, paths: list[tree.Path], where: tree.Expression | None) -> None:
        """Check patterns that read the graph, and bring their variables into scope."""

    @abstractmethod
    def subquery(self, expression: tree.Subquery) -> Type: ...

    @contextmanager
    def within(self, **settings: Any) -> Iterator[None]:
        before = {name: getattr(self, name) for name in settings}
        vars(self).update(settings)
        yield
        vars(self).update(before)

    def source(self, node: tree.Node) -> str:
        """The text of a node, short enough for a message."""
        text = " ".join(self.text[node.start : min(node.end, node.start + 200)].split())
        return text if len(text) <= 60 else text[:57] + "..."

    def report(
        self,
        code: str,
        at: tree.Node,
        message: str,
        suggestion: str,
        severity: Severity = "error",
    ) -> None:
        # Warnings must not use up the room for errors.
        if len(self.problems) < (
            MAX_PROBLEMS if severity == "error" else MAX_PROBLEMS // 2
        ):
            self.problems[
                Problem(code, message, at.start, at.end, suggestion, severity)
            ] = None

    @property
    def saturated(self) -> bool:
        """Whether no more problems are kept, so that none is worth wording."""
        return len(self.problems) >= MAX_PROBLEMS

    def did_you_mean(self, name: str, candidates: Iterable[str]) -> str | None:
        near = None if self.saturated else nearest(name, candidates)
        return near and f"Did you mean `{near}`?"

    def lookup(self, variable: tree.Variable) -> Type:
        name = variable.name
        if symbol := self.scope.get(name):
            self.symbols[variable] = symbol
            return symbol.type
        if name in self.ever_declared:
            advice = "It is out of scope here: carry it through each WITH, or import it with CALL (...)."
        elif name in self.declared:
            advice = f"Did you mean the parameter `${name}`?"
        else:
            near = self.did_you_mean(
                name, (n for layer in self.scope.maps for n in layer)
            )
            advice = near or "Bind it first, or put it in quotes if it is text."
        self.report("unbound-variable", variable, f"`{name}` is not defined", advice)
        return Type("any", nullable=True)

    def bind(self, variable: tree.Variable, value: Type, created: bool = False) -> None:
        self.ever_declared.add(variable.name)
        self.scope[variable.name] = Symbol(value, variable.start, created)

    def declare(
        self, variable: tree.Variable, value: Type = OPAQUE, created: bool = False
    ) -> None:
        """Bind a variable that must be new."""
        if variable.name in self.scope:
            self.already_declared(variable)
        self.bind(variable, value, created)

    def already_declared(
        self, variable: tree.Variable, advice: str = "Use another name."
    ) -> None:
        message = f"`{variable.name}` is already defined"
        self.report("duplicate-name", variable, message, advice)

    def refine(self, name: str, value: Type) -> None:
        """Note what has been learnt of a variable."""
        self.scope[name] = self.scope[name]._replace(type=value)

    def hint(
        self,
        at: tree.Expression,
        usual: Type | None,
        kinds: frozenset[str] | None = None,
        relation: Relation = "related",
    ) -> None:
        """Tell the parameters that make up the value of `at` what is wanted of it."""
        value = self.types[at]
        if usual and not usual.known:
            usual = None
        kinds = kinds or (family(usual.kind) if usual else KINDS)
        if value.origin:
            self.parameters.record(
                value.origin, Use(at, kinds, usual, relation, self.alternative)
            )
        elif usual:
            for part, wanted in self._parts(at, usual):
                self.hint(part, wanted, kinds if wanted is usual else None, relation)

    def _parts(
        self, whole: tree.Expression, wanted: Type
    ) -> list[tuple[tree.Expression, Type]]:
        """The parts of an expression whose types follow from the one that is wanted of it."""
        match whole:
            case tree.ListOf() if wanted.element:
                return [(item, wanted.element) for item in whole.items]
            case tree.Call() if whole.function.name.lower() == "coalesce":
                return [(argument, wanted) for argument in whole.arguments]
            case tree.Case():
                results = [*(branch.result for branch in whole.branches), whole.default]
                return [(result, wanted) for result in results if result]
            case tree.Chain(operators=["+" | "-", *_], operands=[first, second, *_]):
                if wanted.kind in INSTANTS and self.types[second].kind == "duration":
                    return [(first, Type(wanted.kind))]
        return []

    def expect(
        self,
        at: tree.Expression,
        kinds: frozenset[str],
        usual: Type | None,
        user: str,
        advice: str | None = None,
    ) -> Type:
        """The type of `at`, which `user` needs to be of one of `kinds`."""
        value = self.infer(at)
        if value.fits(kinds):
            self.hint(at, usual, kinds)
            return value
        found = article(value) if value.known else "a property"
        message = f"{user} needs {either(kinds)}, but `{self.source(at)}` is {found}"
        self.report("type-mismatch", at, message, advice or conversion(value, kinds))
        return Type("any", nullable=True)

    def condition(
        self, expression: tree.Expression | None, user: str = "WHERE"
    ) -> Type:
        if expression is None:
            return BOOLEAN
        if is_pattern_test(expression):
            self.pattern_test(expression)
            return BOOLEAN
        advice = "Compare it with something, or test it with IS NOT NULL or isEmpty()."
        return self.expect(expression, frozenset({"boolean"}), BOOLEAN, user, advice)

    def pattern_test(self, expression: tree.Expression) -> None:
        assert isinstance(expression, tree.PatternExpression)
        self.types[expression] = BOOLEAN
        self.require_bound(expression.path)
        with self.within(scope=self.scope.new_child(), aggregates=None):
            self.match([expression.path], None)

    def require_bound(self, path: tree.Path) -> None:
        for part in path.parts:
            variable = part.variable if isinstance(part, tree.Element) else None
            if variable and variable.name not in self.scope:
                message = (
                    f"a pattern in an expression cannot introduce `{variable.name}`"
                )
                advice = "Leave the name out, or write EXISTS { MATCH ... }."
                self.report("unbound-variable", variable, message, advice)


def is_pattern_test(expression: tree.Expression) -> bool:
    return (
        isinstance(expression, tree.PatternExpression)
        and not expression.result
        and not expression.path.shortest
    )
