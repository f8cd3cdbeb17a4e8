"""Checks of the clauses that change the graph."""

from dataclasses import replace

from . import tree
from .check_projections import ProjectionChecker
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
                self.bind_element(element, created=not merges)
                elements.append(element)
            self.check_hops(list(hops_in(path)))
            if path.variable:
                self.declare(path.variable, Type("path"))
        for element in elements:
            if isinstance(element.properties, tree.Parameter) and not merges:
                self._assign_all(self.type_of_element(element), element.properties, "=")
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
            if clause.keyword == "REMOVE" or (
                clause.keyword != "ON CREATE" and not (symbol and symbol.created)
            ):
                self.destructive = True
            self._change(change, entity)

    def _change(self, change: tree.Change, entity: Type) -> None:
        target, value = change.target, change.value
        if isinstance(target, tree.LabelTest):
            self._relabel(target, entity)
        elif isinstance(target, tree.Index):
            self.expect(target.index, TEXT, STRING, "a property's name")
            self.reveal_all(target, entity)
        elif isinstance(target, tree.Access) and entity.kind in ENTITIES:
            if value:
                self.assign(entity, target.key, value, "assigned")
            else:
                self.property_type(entity, target.key)
        elif isinstance(target, tree.Variable) and value:
            self._assign_all(entity, value, change.operator)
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
        self, entity: Type, value: tree.Expression, operator: str | None
    ) -> None:
        """`SET n = map`, `SET n += map` or `CREATE (n $map)`."""
        given = self.expect(value, RECORDS, MAP, "setting all properties")
        if isinstance(value, tree.MapOf) and entity.kind in ENTITIES:
            for entry in value.entries:
                self.assign(entity, entry.key, entry.value, "assigned")
        elif given.origin:
            fields = self._settable(entity)
            if not fields:
                self.parameters.allow_any_field(given)
            partial = {
                name: each.or_null(operator == "+=") for name, each in fields.items()
            }
            self.hint(value, map_of(partial), RECORDS, "assigned")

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
