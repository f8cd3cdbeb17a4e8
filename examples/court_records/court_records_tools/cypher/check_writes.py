"""Checks of the clauses that change the graph."""

from dataclasses import replace

from . import tree
from .check_projections import ProjectionChecker
from .lexer import quote_name
from .parameters import Relation
from .patterns import hops_in, kind_of
from .types import ENTITIES, MAP, RECORDS, STRING, TEXT, Type, map_of, type_of


class WriteChecker(ProjectionChecker):
    destructive = False

    def create(self, clause: tree.Create) -> None:
        merges = clause.keyword == "MERGE"
        elements = []
        for path in clause.paths:
            if (
                path.shortest
                or path.selective
                or any(isinstance(p, tree.Group) for p in path.parts)
            ):
                message = f"{clause.keyword} takes only nodes and relationships"
                self.report("invalid-pattern", path, message, "Write out each one.")
                self.match([path], None)
                continue
            for element in path.parts:
                assert isinstance(element, tree.Element)
                self._check_creatable(
                    clause.keyword, element, alone=len(path.parts) == 1
                )
                self._check_lineage(element.labels)
                self.bind_element(element, created=not merges)
                elements.append(element)
            self.check_hops(list(hops_in(path)))
            if path.variable:
                self.declare(path.variable, Type("path"))
        for element in elements:
            if isinstance(element.properties, tree.Parameter) and not merges:
                entity = self.type_of_element(element)
                self._assign_all(element.variable, entity, element.properties, "=")
            else:
                self.check_properties(element, "merged" if merges else "assigned")
        for action in clause.actions:
            self.update(action)

    def _check_creatable(
        self, keyword: str, element: tree.Element, alone: bool
    ) -> None:
        variable, labels = element.variable, element.labels
        link = element if isinstance(element, tree.RelationshipPattern) else None
        if (
            variable
            and variable.name in self.scope
            and (link or alone or labels or element.properties)
        ):
            advice = "Use another name; to change an existing one, use SET."
            self.already_declared(variable, advice)
        fault = None
        if element.where:
            fault = "a WHERE in a pattern", "Filter in an earlier MATCH."
        elif link and not (labels and labels.operator in ("name", "$")):
            fault = "a relationship without exactly one type", "Write -[:TYPE]->."
        elif link and link.fewest is not None:
            fault = "a relationship of variable length", "Write out each relationship."
        elif link and link.direction == "both" and keyword != "MERGE":
            fault = (
                "a relationship without one direction",
                "Write -[...]-> or <-[...]-.",
            )
        elif labels and not _is_label_list(labels):
            fault = f"a choice of labels for a {kind_of(element)}", "Write (n:A:B)."
        if fault:
            self.report(
                "invalid-pattern",
                element,
                f"{keyword} cannot take {fault[0]}",
                fault[1],
            )

    def _check_lineage(self, labels: tree.Labels | None) -> None:
        if not (labels and self.catalog and _is_label_list(labels)):
            return
        declared = self.catalog.schema.labels
        parts = (part for part in labels.walk() if isinstance(part, tree.Labels))
        named = [
            p.name for p in sorted(parts, key=lambda p: p.start) if p.name in declared
        ]
        whole = [n for name in named for n in (*declared[name].ancestors, name)]
        if missing := [name for name in whole if name not in named]:
            code = "invalid-pattern"
            message = f"a new node would lack the label {missing[0]}, and so its key"
        elif named[:1] != whole[:1]:
            code = "not-portable"
            message = f"KGLite holds a new node to the key of {whole[0]} only if that label is first"
        else:
            return
        advice = f"Write :{':'.join(map(quote_name, dict.fromkeys(whole)))}."
        self.report(code, labels, message, advice, "warning")

    def update(self, clause: tree.Update) -> None:
        for change in clause.changes:
            target = change.target
            subject = (
                target if isinstance(target, tree.Variable) else next(target.children())
            )
            assert isinstance(subject, tree.Expression)
            entity = self.expect(
                subject,
                ENTITIES,
                None,
                "REMOVE" if clause.keyword == "REMOVE" else "SET",
            )
            symbol = (
                self.symbols.get(subject)
                if isinstance(subject, tree.Variable)
                else None
            )
            is_new = clause.keyword == "ON CREATE" or (symbol and symbol.created)
            if clause.keyword == "REMOVE" or not is_new:
                self.destructive = True
            self._change(change, entity, "assigned" if is_new else "replaced")

    def _change(self, change: tree.Change, entity: Type, relation: Relation) -> None:
        target, value = change.target, change.value
        if isinstance(target, tree.LabelTest):
            self._relabel(target, entity)
        elif isinstance(target, tree.Index):
            self.expect(target.index, TEXT, STRING, "a property's name")
            self.reveal_all(target, entity)
            if not isinstance(target.index, tree.Literal):
                self._check_pinned(target.subject, target.index, "Name the property")
        elif isinstance(target, tree.Access) and entity.kind in ENTITIES:
            if value:
                self.assign(entity, target.key, value, relation)
            else:
                self.property_type(entity, target.key)
        elif isinstance(target, tree.Variable) and value:
            self._assign_all(target, entity, value, change.operator, relation)
        if value:
            self.infer(value)

    def _relabel(self, test: tree.LabelTest, entity: Type) -> None:
        self.expect(
            test.subject,
            frozenset({"node"}),
            None,
            "a change of labels",
            "A relationship's type cannot change.",
        )
        if not _is_label_list(test.labels):
            self.report(
                "invalid-pattern",
                test.labels,
                "only a list of labels can be set or removed",
                "Write n:A:B.",
            )
        names = self.label_names(test.labels, "node")
        if (
            entity.kind == "node"
            and entity.names
            and isinstance(test.subject, tree.Variable)
        ):
            self.refine(
                test.subject.name, replace(entity, names=names and entity.names | names)
            )

    def _assign_all(
        self,
        variable: tree.Variable | None,
        entity: Type,
        value: tree.Expression,
        operator: str | None,
        relation: Relation = "assigned",
    ) -> None:
        """`SET n = map`, `SET n += map` or `CREATE (n $map)`."""
        given = self.expect(value, RECORDS, MAP, "setting all properties")
        if isinstance(value, tree.MapOf) and entity.kind in ENTITIES:
            for entry in value.entries:
                self.assign(entity, entry.key, entry.value, relation)
        elif given.origin:
            fields = self._settable(entity)
            if not fields:
                self.parameters.allow_any_field(given)
            pinned = self._pinned(variable)
            partial = {
                name: each.or_null(operator == "+=")
                for name, each in fields.items()
                if name not in pinned
            }
            self.hint(value, map_of(partial), RECORDS, "assigned")
            if operator == "=":
                self._check_pinned(variable, value, "Use +=")
            elif not (partial or given.fields):
                self._check_pinned(variable, value, "Declare the map's `properties`")

    def _pinned(self, subject: tree.Node | None) -> dict[str, bool]:
        return (
            self.pinned.get(subject.name, {})
            if isinstance(subject, tree.Variable)
            else {}
        )

    def _check_pinned(
        self, subject: tree.Node | None, value: tree.Expression, way: str
    ) -> None:
        for name in [
            name for name, is_set in self._pinned(subject).items() if not is_set
        ]:
            message = f"this can change `{name}`, which a bound parameter decides"
            advice = f"{way}, or set `{name}` from the bound parameter afterwards."
            self.report("bound-property", value, message, advice)

    def _settable(self, entity: Type) -> dict[str, Type]:
        if not self.catalog or len(entity.names) != 1 or not self.catalog.knows(entity):
            return {}
        properties = self.catalog.owners(entity)[min(entity.names)]
        return {
            name: type_of(each) for name, each in properties.items() if not each.hidden
        }

    def delete(self, clause: tree.Delete) -> None:
        self.destructive = True
        for target in clause.targets:
            advice = "Use REMOVE for a property or a label, and UNWIND or FOREACH for a list."
            self.expect(target, ENTITIES | {"path"}, None, "DELETE", advice)


def _is_label_list(labels: tree.Labels) -> bool:
    if labels.operator == "&":
        return all(map(_is_label_list, labels.operands))
    return labels.operator in ("name", "$")
