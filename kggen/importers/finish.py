"""From a draft to a manifest that the compiler accepts, naming whatever has to go."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from kggen.importers.constraints import apply_rules
from kggen.importers.draft import Draft
from kggen.importers.hierarchy import arrange
from kggen.importers.tool_fitting import fit_tools
from kggen.manifest.document import Document, Location
from kggen.manifest.model import Manifest, Property
from kggen.manifest.rules import ancestors_of, check_manifest


@dataclass
class _Findings(Document):
    """Stands in for a file, so that the manifest's own rules can judge a draft."""

    found: list[tuple[Location, str, str]] = field(default_factory=list)

    def report(
        self, location: Location, code: str, message: str, *_: Any, **__: Any
    ) -> None:
        self.found.append((location, code, message))


def finish(draft: Draft) -> Manifest:
    arrange(draft)
    apply_rules(draft)
    # Leaving a label out can leave a relationship without ends, and so on.
    while _leave_out_faults(draft):
        pass
    fit_tools(draft)
    _put_in_reading_order(draft.manifest)
    for at, declared in draft.properties():
        if remark := _remark(declared):
            draft.remarks[at] = remark
    return draft.manifest


def _put_in_reading_order(manifest: Manifest) -> None:
    """Each label after the one it extends, and keys before other properties."""
    lines = [(*reversed(ancestors_of(name, manifest)), name) for name in manifest.nodes]
    place = {name: index for index, name in enumerate(manifest.nodes)}
    lines.sort(key=lambda line: [place[name] for name in line])
    manifest.nodes = {line[-1]: manifest.nodes[line[-1]] for line in lines}
    for node in manifest.nodes.values():
        keys = [name for name in node.key if name in node.properties]
        node.properties = {n: node.properties[n] for n in [*keys, *node.properties]}


def _remark(declared: Property) -> str | None:
    if declared.hidden:
        return "an embedding? make it a vector, with dimensions, to search it"
    if declared.type == "vector" and not declared.index:
        return "setup() creates its index"
    return None


def _leave_out_faults(draft: Draft) -> bool:
    """The rules mend most faults themselves. True if something more had to be removed."""
    findings = _Findings(Path(), "")
    check_manifest(draft.manifest, findings)
    removed = False
    for at, code, message in findings.found:
        is_whole = len(at) == 2 or (len(at) == 4 and at[2] == "properties")
        place = ".".join(str(step) for step in at[1:4:2])
        if is_whole and code in ("invalid-name", "missing-key"):
            owners = draft.owners("nodes" if at[0] == "nodes" else "relationships")
            owner = owners.get(str(at[1]))
            holder: Any = owners if len(at) == 2 or not owner else owner.properties
            removed |= holder.pop(at[-1], None) is not None
        if not str(at[1]).strip():
            draft.note(f"{at[0]} that have no name")
        elif code == "unknown-label":
            removed = True
        else:
            draft.note(f"{place}: {message}")
    return removed
