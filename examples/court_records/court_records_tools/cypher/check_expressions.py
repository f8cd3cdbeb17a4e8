"""Checks and types of expressions."""

from dataclasses import replace

from . import tree
from .check_calls import CallChecker
from .types import (
    ANY,
    BOOLEAN,
    ENTITIES,
    FLOAT,
    INTEGER,
    LISTS,
    MAP,
    NULL,
    OPAQUE,
    RECORDS,
    STRING,
    TEMPORALS,
    TEXT,
    WHOLE,
    Type,
    element_of,
    field_of,
    join,
    join_all,
    list_of,
    map_of,
)
from .wording import article, listing

_LITERALS = {str: STRING, bool: BOOLEAN, int: INTEGER, float: FLOAT, type(None): NULL}

_DAY = "year quarter month week weekYear day ordinalDay dayOfWeek weekDay dayOfQuarter quarterDay"
_CLOCK = "hour minute second millisecond microsecond nanosecond"
_ZONE = "timezone offset offsetMinutes offsetSeconds"
_SPAN = """
    years quarters months weeks days hours minutes seconds milliseconds microseconds
    nanoseconds quartersOfYear monthsOfQuarter monthsOfYear daysOfWeek minutesOfHour
    secondsOfMinute millisecondsOfSecond microsecondsOfSecond nanosecondsOfSecond
"""
_COMPONENTS = {
    "date": _DAY,
    "local_time": _CLOCK,
    "time": f"{_CLOCK} {_ZONE}",
    "local_datetime": f"{_DAY} {_CLOCK}",
    "datetime": f"{_DAY} {_CLOCK} {_ZONE} epochMillis epochSeconds",
    "duration": _SPAN,
    "point": "x y z latitude longitude height crs srid",
}


class ExpressionChecker(CallChecker):
    def infer(self, expression: tree.Expression) -> Type:
        value = self.types.get(expression)
        if value is None:
            value = self.types[expression] = self._infer(expression)
            if value.origin:
                self.parameters.mention(value)
        return value

    def _infer(self, expression: tree.Expression) -> Type:
        match expression:
            case tree.Variable():
                return self.lookup(expression)
            case tree.Access():
                return self._access(expression.subject, expression.key)
            case tree.Literal():
                return _LITERALS[type(expression.value)]
            case tree.Chain():
                return self.chain(expression)
            case tree.Call():
                return self.call(expression)
            case tree.Unary():
                return self.unary(expression)
            case tree.Parameter():
                return self._parameter(expression)
            case tree.ListOf():
                return list_of(
                    join_all([self.infer(item) for item in expression.items])
                )
            case tree.Template():
                values = [self.infer(value) for value in expression.values]
                return STRING.or_null(any(value.nullable for value in values))
            case tree.MapOf():
                return map_of(self._entries(expression.entries))
            case tree.MapProjection():
                return self._map_projection(expression)
            case tree.Index():
                return self._index(expression)
            case tree.Slice():
                return self._slice(expression)
            case tree.LabelTest():
                subject = self.expect(
                    expression.subject, ENTITIES, None, "a label test"
                )
                self.label_names(expression.labels, subject.kind)
                return BOOLEAN.or_null(subject.nullable)
            case tree.Case():
                return self._case(expression)
            case tree.Iteration():
                return self._iteration(expression)
            case tree.PatternExpression():
                return self._pattern(expression)
            case tree.Subquery():
                return self.subquery(expression)
        assert self.case_subject and isinstance(expression, tree.CaseSubject)
        return self.types[self.case_subject]

    def _parameter(self, parameter: tree.Parameter) -> Type:
        return replace(self.declared.get(parameter.name, ANY), origin=(parameter.name,))

    def _entries(self, entries: list[tree.Entry]) -> dict[str, Type]:
        return {entry.key.name: self.infer(entry.value) for entry in entries}

    def _access(self, subject: tree.Expression, key: tree.Name) -> Type:
        value = self.infer(subject)
        if value.kind in ENTITIES:
            return self.property_type(value, key)
        if value.kind in _COMPONENTS:
            return self._component(value, key)
        advice = {
            "list": "Take one element first, or map it: [x IN list | x.name].",
            "path": "Use nodes(), relationships() or length().",
            "string": "If it holds a date, convert it first, with date() or datetime().",
            "integer": "If it holds a time, convert it: datetime({epochSeconds: x}).",
        }.get(value.kind, "Use the value itself.")
        if value.known and value.kind != "map":
            message = f"`{self.source(subject)}` is {article(value)}, which has no `{key.name}`"
            self.report("type-mismatch", key, message, advice)
            return ANY
        self.hint(subject, MAP, RECORDS | TEMPORALS | {"point"})
        return field_of(value, key.name)

    def _component(self, value: Type, key: tree.Name) -> Type:
        names, name = _COMPONENTS[value.kind].split(), key.name.lower()
        if name not in map(str.lower, names):
            advice = self.did_you_mean(name, names) or f"It has: {listing(names)}."
            message = f"{article(value)} has no `{key.name}`"
            self.report("type-mismatch", key, message, advice)
            return ANY
        if name in ("timezone", "offset", "crs"):
            return STRING.or_null(value.nullable)
        coordinate = value.kind == "point" and name != "srid"
        return (FLOAT if coordinate else INTEGER).or_null(value.nullable)

    def _map_projection(self, projection: tree.MapProjection) -> Type:
        subject = self.expect(projection.subject, RECORDS, MAP, "a map projection")
        # If the subject is null, so is the whole map, and no field is seen.
        self.types[projection.subject] = subject.not_null()
        fields = self._entries(projection.entries)
        result = map_of(fields)
        if projection.everything:
            self.reveal_all(projection, subject)
            nested = subject.kind not in ENTITIES and subject.holds_entities
            result = Type("map", opaque=nested or result.holds_entities)
        return result.or_null(subject.nullable)

    def _index(self, expression: tree.Index) -> Type:
        subject, index = expression.subject, expression.index
        value = self.expect(
            subject, RECORDS | LISTS | TEMPORALS | {"point"}, None, "`[...]`"
        )
        key = self.infer(index)
        if value.kind in LISTS or (not value.known and key.kind == "integer"):
            self.expect(index, WHOLE, INTEGER, "a list index")
            self.hint(subject, list_of(ANY))
            return element_of(value).or_null()
        if value.known:
            self.expect(index, TEXT, STRING, "a key")
        if isinstance(index, tree.Literal) and isinstance(index.value, str):
            found = self._access(
                subject, tree.Name(index.start, index.end, index.value)
            )
            if value.opaque or (found.source and found.source.hidden):
                self.reveal_all(expression, value)
            return found
        self.reveal_all(expression, value)
        if key.kind == "string":
            self.hint(subject, MAP, RECORDS)
        return OPAQUE if value.kind not in ENTITIES and value.holds_entities else ANY

    def _slice(self, expression: tree.Slice) -> Type:
        advice = "Use substring() for part of a string."
        items = self.expect(expression.subject, LISTS, list_of(ANY), "`[..]`", advice)
        bounds = [self.expect(b, WHOLE, INTEGER, "`[..]`") for b in expression.bounds]
        nullable = any(each.nullable for each in (items, *bounds))
        return list_of(element_of(items)).or_null(nullable)

    def _case(self, case: tree.Case) -> Type:
        if case.subject:
            self.infer(case.subject)
        results = []
        with self.within(alternative=True, case_subject=case.subject):
            for branch in case.branches:
                for test in branch.tests:
                    self.condition(test, "WHEN")
                results.append(self.infer(branch.result))
            results.append(self.infer(case.default) if case.default else NULL)
        return replace(join_all(results), origin=())

    def _iteration(self, loop: tree.Iteration) -> Type:
        items = self.expect(loop.items, LISTS, list_of(ANY), "IN")
        initial = self.infer(loop.initial) if loop.initial else NULL
        result = element_of(items)
        with self.within(scope=self.scope.new_child(), aggregates=None):
            self.bind(loop.variable, result)
            if loop.accumulator:
                self.bind(loop.accumulator, _accumulated(initial))
            self.filter(loop.where)
            result = (
                self.infer(loop.result)
                if loop.result
                else self.scope[loop.variable.name].type
            )
        if loop.form == "LIST":
            return list_of(result).or_null(items.nullable)
        if loop.form == "REDUCE":
            return replace(join(initial, result), origin=()).or_null(items.nullable)
        return BOOLEAN.or_null()

    def _pattern(self, expression: tree.PatternExpression) -> Type:
        path = expression.path
        if not expression.result and not path.shortest:
            self.pattern_test(expression)
            advice = "Count matches with COUNT { pattern }, test with EXISTS { pattern }, or list them with [pattern | value]."
            self.report(
                "invalid-pattern", expression, "a pattern is not a value", advice
            )
            return ANY
        if path.shortest:
            self.require_bound(path)
        with self.within(scope=self.scope.new_child(), aggregates=None):
            self.match([path], expression.where)
            if expression.result:
                return list_of(self.infer(expression.result))
        found = Type("path")
        return (found if path.shortest == "SHORTESTPATH" else list_of(found)).or_null()

    def filter(self, where: tree.Expression | None) -> None:
        self.learn_from(where)
        with self.within(aggregates=None):
            self.condition(where)

    def learn_from(self, where: tree.Expression | None) -> None:
        """Note what holds of the variables in the rows that pass a WHERE."""
        for test in _operands(where, "AND") if where else ():
            self._learn(test)

    def _learn(self, test: tree.Expression) -> None:
        if isinstance(test, tree.Unary) and test.operator == "IS NOT NULL":
            if (
                isinstance(test.operand, tree.Variable)
                and test.operand.name in self.scope
            ):
                self.refine(
                    test.operand.name, self.scope[test.operand.name].type.not_null()
                )
            return
        options = _operands(test, "OR")
        labelled = [
            (option.subject.name, option.labels)
            for option in options
            if isinstance(option, tree.LabelTest)
            and isinstance(option.subject, tree.Variable)
        ]
        subjects = {name for name, _ in labelled}
        if (
            len(labelled) < len(options)
            or len(subjects) > 1
            or labelled[0][0] not in self.scope
        ):
            return
        name = subjects.pop()
        value = self.scope[name].type
        if value.kind in ENTITIES:
            each = [self.label_names(labels, value.kind) for _, labels in labelled]
            names = frozenset[str]().union(*each) if all(each) else frozenset[str]()
            names = self.both(value.names, names, value.kind)
            self.refine(name, Type(value.kind, names=names))


def _operands(test: tree.Expression, operator: str) -> list[tree.Expression]:
    if isinstance(test, tree.Chain) and test.operators[0] == operator:
        return test.operands
    return [test]


def _accumulated(initial: Type) -> Type:
    """What can be relied on of an accumulator in every round."""
    if initial.kind == "list":
        return list_of(OPAQUE if initial.holds_entities else initial.element or ANY)
    return (
        Type(initial.kind, initial.nullable)
        if initial.known and initial.kind != "map"
        else OPAQUE
    )
