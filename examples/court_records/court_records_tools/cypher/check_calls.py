"""Checks and types of function calls."""

from dataclasses import replace

from . import tree
from .check_operators import OperatorChecker
from .check_state import is_pattern_test
from .functions import FUNCTIONS, REPLACEMENTS, Signature
from .types import (
    BOOLEAN,
    FLOAT,
    INSTANTS,
    INTEGER,
    NUMBERS,
    OPAQUE,
    STRING,
    TEMPORALS,
    Type,
    element_of,
    join_all,
    list_of,
    parse_type,
)

_NAMESPACES = (
    "date",
    "datetime",
    "duration",
    "localdatetime",
    "localtime",
    "time",
    "point",
)
_POINT_KEYS = ({"x", "y"}, {"latitude", "longitude"})
_ADVICE = {
    "length": "Use size() for a string or a list.",
    "size": "Use length() for a path, or COUNT { ... } for a pattern.",
}


class CallChecker(OperatorChecker):
    def call(self, call: tree.Call) -> Type:
        name = call.function.name.lower()
        signature = FUNCTIONS.get(name)
        if signature is None:
            return self._unknown_call(call, name)
        if call.distinct and not signature.aggregates:
            message = (
                f"DISTINCT is only for aggregates, and {signature.name}() is not one"
            )
            self.report("invalid-arguments", call, message, "Remove DISTINCT.")
        if name == "coalesce" and call.arguments:
            return self._coalesce(call)
        if name == "exists" and len(call.arguments) == 1:
            return self._exists(call.arguments[0])
        if signature.aggregates:
            return self._aggregate(call, signature)
        types = self.arguments(call.function, call.arguments, signature)
        if types is None:
            return Type("any", nullable=True)
        if types:
            self._check_special(call, name, signature, types[0])
        return self._result(name, signature, types)

    def arguments(
        self, at: tree.Name, arguments: list[tree.Expression], signature: Signature
    ) -> list[Type] | None:
        """The types of the arguments, or None if there are too few or too many."""
        most = len(signature.arguments)
        fewest = sum(not argument.optional for argument in signature.arguments)
        if not fewest <= len(arguments) <= most:
            count = str(most) if fewest == most else f"{fewest} to {most}"
            message = (
                f"{signature.name}() takes {count} argument(s), not {len(arguments)}"
            )
            self.report("invalid-arguments", at, message, f"Give it {count}.")
            self.plug_in_arguments(arguments)
            return None
        # With a pattern after it, as in date($d, 'dd/MM/yyyy'), the value is text.
        parses = (
            len(arguments) == 2
            and signature.result in TEMPORALS
            and signature.arguments[1].usual == STRING
        )
        user, advice = f"{signature.name}()", _ADVICE.get(signature.name)
        return [
            self.expect(
                given, wanted.kinds, STRING if parses else wanted.usual, user, advice
            )
            for given, wanted in zip(arguments, signature.arguments, strict=False)
        ]

    def plug_in_arguments(self, arguments: list[tree.Expression]) -> None:
        for argument in arguments:
            value = self.infer(argument)
            self.parameters.allow_any_field(value)
            if value.origin:
                self.parameters.allow_any_field(element_of(value))

    def _unknown_call(self, call: tree.Call, name: str) -> Type:
        namespace, dot, _ = name.partition(".")
        method = name.rpartition(".")[2]
        if (
            dot
            and call.function.name.partition(".")[0] in self.scope
            and method in FUNCTIONS
        ):
            call_form = f"Write {FUNCTIONS[method].name}(value)."
            self.report(
                "unknown-function", call.function, "values have no methods", call_form
            )
        elif not dot or namespace in _NAMESPACES:
            advice = self.did_you_mean(name, (each.name for each in FUNCTIONS.values()))
            if name in REPLACEMENTS:
                advice = f"Use {REPLACEMENTS[name]}."
            advice = (
                advice
                or "A plug-in's function has a namespace, as in apoc.text.join()."
            )
            message = f"there is no function `{call.function.name}`"
            self.report("unknown-function", call.function, message, advice)
        self.plug_in_arguments(call.arguments)
        return OPAQUE

    def _coalesce(self, call: tree.Call) -> Type:
        types = [self.infer(argument) for argument in call.arguments]
        known = join_all(value for value in types if not value.origin)
        *preferred, fallback = call.arguments
        for argument in preferred:
            self.parameters.allow_null(self.types[argument])
            self.hint(argument, known, relation="equal")
        self.hint(fallback, known)
        result = replace(join_all(types), origin=())
        return replace(result, nullable=all(value.nullable for value in types))

    def _exists(self, argument: tree.Expression) -> Type:
        if is_pattern_test(argument):
            self.pattern_test(argument)
        else:
            self.infer(argument)
            advice = f"Write `{self.source(argument)} IS NOT NULL`."
            self.report(
                "invalid-arguments", argument, "exists() takes only a pattern", advice
            )
        return BOOLEAN.or_null()

    def _aggregate(self, call: tree.Call, signature: Signature) -> Type:
        if self.aggregates is None:
            message = f"{signature.name}() aggregates rows, which it cannot do here"
            advice = "Compute it in an earlier WITH, and use its name here."
            self.report("invalid-aggregation", call, message, advice)
        else:
            self.aggregates.append(call)
        with self.within(aggregates=None):
            types = self.arguments(call.function, call.arguments, signature)
        for node in call.walk():
            if isinstance(node, tree.Call) and node.function.name.lower() == "rand":
                advice = "Compute it in an earlier WITH."
                self.report(
                    "invalid-aggregation", node, "rand() cannot be aggregated", advice
                )
        if types is None:
            return Type("any", nullable=True)
        value = types[0]
        if signature.result == "list!":
            return list_of(value.not_null())
        if signature.name == "sum":
            # The sum of no values is the integer 0, whatever their type.
            has_values = self.grouped and not value.nullable
            exact = value.kind in NUMBERS or (value.kind == "duration" and has_values)
            return Type(value.kind if exact else "any")
        if signature.name == "avg" and value.kind not in NUMBERS:
            return Type(
                "duration" if value.kind == "duration" else "any", nullable=True
            )
        result = self._result(signature.name, signature, types)
        return result.or_null(not self.grouped and signature.name != "count")

    def _check_special(
        self, call: tree.Call, name: str, signature: Signature, first: Type
    ) -> None:
        argument = call.arguments[0]
        if name == "properties":
            self.reveal_all(call, first)
        elif name == "keys":
            self.parameters.allow_any_field(first)
        elif name.startswith("vector.similarity") and len(call.arguments) == 2:
            self.compare(call.arguments[0], call.arguments[1], "related")
        elif signature.arguments[0].kinds == INSTANTS:  # duration.between and its kin
            for one, other in (call.arguments, call.arguments[::-1]):
                self.hint(one, Type(self.types[other].kind), INSTANTS)
        elif isinstance(argument, tree.MapOf) and name == "point":
            self._check_point(argument)
        elif isinstance(argument, tree.MapOf) and signature.result in TEMPORALS:
            for entry in argument.entries:
                key = entry.key.name.lower()
                if key == "timezone":
                    self.hint(entry.value, STRING)
                elif key not in ("date", "time", "datetime"):
                    self.hint(entry.value, INTEGER)

    def _check_point(self, fields: tree.MapOf) -> None:
        for entry in fields.entries:
            key = entry.key.name.lower()
            self.hint(entry.value, {"crs": STRING, "srid": INTEGER}.get(key, FLOAT))
        keys = {entry.key.name.lower() for entry in fields.entries}
        if not any(keys >= needed for needed in _POINT_KEYS):
            advice = "Give x and y, or latitude and longitude."
            self.report("invalid-arguments", fields, "this map is not a point", advice)

    def _result(self, name: str, signature: Signature, types: list[Type]) -> Type:
        spec = signature.result.rstrip("?!")
        nullable = any(each.nullable for each in types)
        if signature.result[-1] in "?!":
            nullable = signature.result[-1] == "?"
        if name in ("tointeger", "tofloat") and types[0].kind == "integer":
            nullable = types[0].nullable
        if spec == "element":
            result = element_of(types[0])
        elif spec == "same":
            exact = name not in ("abs", "reverse")
            result = types[0] if exact else replace(types[0], source=None, origin=())
        elif spec == "list":
            result = list_of(OPAQUE)
        elif name in ("startnode", "endnode"):
            result = self._end_node(types[0], name == "endnode")
        else:
            result = parse_type(spec)
        if name.endswith("list") and result.element:  # what does not convert is null
            result = list_of(result.element.or_null())
        return replace(result, nullable=nullable)

    def _end_node(self, relationship: Type, target: bool) -> Type:
        catalog, types = self.catalog, relationship.names
        if not catalog or not types or not catalog.knows(relationship):
            return Type("node")
        pairs = (
            pair for name in types for pair in catalog.schema.relationships[name].pairs
        )
        return Type("node", names=frozenset(pair[target] for pair in pairs))
