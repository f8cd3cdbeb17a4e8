"""What a statement does to the graph, as far as its text tells."""

from collections.abc import Sequence

from . import tree
from .composition import UPDATES
from .functions import FUNCTIONS, PROCEDURES, VOLATILE, procedure_writes
from .types import INSTANTS


def is_write(node: tree.Node) -> bool:
    if isinstance(node, tree.ProcedureCall):
        return procedure_writes(node.procedure.name)
    if isinstance(node, tree.Command):
        return node.keyword != "SHOW"
    return isinstance(node, UPDATES)


def may_destroy(write: tree.Node) -> bool:
    """Whether a command or a procedure can lose data. The checker judges the clauses."""
    if isinstance(write, tree.ProcedureCall):
        name = write.procedure.name.lower()
        return not name.startswith(("apoc.create.node", "apoc.create.relationship"))
    return isinstance(write, tree.Command) and write.keyword != "CREATE"


def scratch_properties(nodes: Sequence[tree.Node]) -> set[str]:
    """Properties that are set and also removed, which is how Cypher takes a lock."""
    changes = [
        (node.target.key.name, node.value is None)
        for node in nodes
        if isinstance(node, tree.Change) and isinstance(node.target, tree.Access)
    ]
    removed = {name for name, removes in changes if removes}
    return {name for name, removes in changes if not removes} & removed


def is_idempotent(nodes: Sequence[tree.Node]) -> bool:
    """Whether running a statement that writes twice does the same as running it once."""
    last_write = max(node.end for node in nodes if is_write(node))
    once = {
        part
        for node in nodes
        if isinstance(node, tree.Update) and node.keyword == "ON CREATE"
        for part in node.walk()
    }
    repeated = [node for node in nodes if node.start < last_write and node not in once]
    changes = [node for node in repeated if isinstance(node, tree.Change)]
    targets = {change.target for change in changes}
    written = {target.key.name for target in targets if isinstance(target, tree.Access)}
    for change in changes:
        if isinstance(change.value, tree.MapOf):
            written.update(entry.key.name for entry in change.value.entries)
    # `SET n.name = row.name` reads a map, not the property that it writes.
    rows = {
        node.variable.name
        for node in repeated
        if isinstance(node, tree.Unwind) and isinstance(node.items, tree.Parameter)
    }
    for node in repeated:
        if (
            isinstance(node, tree.Access)
            and node not in targets
            and node.key.name in written
        ):
            subject = node.subject
            given = isinstance(subject, tree.Variable) and subject.name in rows
            if not given and not isinstance(subject, tree.Parameter):
                return False
        elif _varies(node):
            return False
    return True


def _varies(node: tree.Node) -> bool:
    match node:
        case tree.Create():
            return node.keyword != "MERGE"
        case tree.Update():
            return node.keyword == "ON MATCH"  # which only a second run may reach
        case tree.Projection():
            return bool(node.limit or node.skip)
        case tree.ProcedureCall():
            return node.procedure.name not in PROCEDURES
        case tree.Change():
            return isinstance(node.target, tree.Index)
        case tree.Call():
            name = node.function.name.lower()
            signature = FUNCTIONS.get(name)
            if not signature or name in VOLATILE:
                return True
            clock = name.endswith(("realtime", "statement", "transaction"))
            return signature.result in INSTANTS and (clock or not node.arguments)
    return isinstance(node, tree.Command | tree.LoadCsv)
