"""cypher-validator, and schemas written both for it and for kggen."""

import json
import sys
from functools import cache
from pathlib import Path

from benchmarks.support import peer

EIGHT_TOOLS = [
    *("execute_cypher", "create_node", "create_relationship", "search_nodes"),
    *("find_neighbors", "find_path", "get_graph_schema", "bulk_create_nodes"),
]

Nodes = dict[str, dict[str, str]]
"""By label, each property's Python type. The first property is the key."""
Links = dict[str, tuple[str, str]]

_KINDS = [
    "Customer",
    "Order",
    "Product",
    "Supplier",
    "Invoice",
    "Region",
    "Team",
    "Ticket",
    "Asset",
    "Contract",
]
_PREFIXES = [
    *(
        "",
        "Retail",
        "Partner",
        "Archived",
        "Draft",
        "Internal",
        "Regional",
        "Global",
        "Legacy",
        "Pending",
    ),
    *(
        "Online",
        "Field",
        "Trial",
        "Premium",
        "Shared",
        "Annual",
        "Export",
        "Import",
        "Service",
        "Capital",
    ),
    *(
        "Local",
        "Remote",
        "Primary",
        "Backup",
        "Public",
        "Private",
        "Seasonal",
        "Urgent",
        "Planned",
        "Closed",
    ),
]
_PROPERTIES = {
    "code": "str",
    "name": "str",
    "status": "str",
    "owner": "str",
    "notes": "str",
    "created_year": "int",
    "priority": "int",
    "amount": "float",
    "score": "float",
    "active": "bool",
}


@cache
def site_packages() -> Path:
    """Installed without dependencies, so that both sides use this Pydantic and driver."""
    home = peer("cypher-validator", ["--no-deps", "cypher-validator==0.13.0"]).parent
    site = next(home.glob("lib/*/site-packages"))
    sys.path.append(str(site))
    return site


def sized_schema(labels: int) -> tuple[Nodes, Links]:
    """Ten properties and one relationship type for each label."""
    names = [prefix + kind for prefix in _PREFIXES for kind in _KINDS][:labels]
    links = {
        f"HAS_{b.upper()}": (a, b)
        for a, b in zip(names, [*names[1:], names[0]], strict=True)
    }
    return dict.fromkeys(names, _PROPERTIES), links


def as_manifest(nodes: Nodes, links: Links, generate: list[str]) -> str:
    return json.dumps(
        {
            "nodes": {
                name: {"key": next(iter(p)), "properties": p}
                for name, p in nodes.items()
            },
            "relationships": {
                name: {"from": a, "to": b} for name, (a, b) in links.items()
            },
            "generate": generate,
        },
        indent=1,
    )


def as_rival_module(nodes: Nodes, links: Links) -> str:
    """Source that defines `tools`."""
    lines = [
        "from cypher_validator import ExtendedAgentTools, GraphSchema, NodeModel, RelationshipModel"
    ]
    for label, properties in nodes.items():
        (key, key_type), *others = properties.items()
        lines += [
            f"class {label}(NodeModel):",
            f"    __label__ = {label!r}",
            f"    {key}: {key_type}",
        ]
        lines += [f"    {name}: {kind} | None = None" for name, kind in others]
    for name, (source, target) in links.items():
        lines += [f"class {name}(RelationshipModel):", f"    __rel_type__ = {name!r}"]
        lines += [f"    __source__ = {source}", f"    __target__ = {target}"]
    models = ", ".join([*nodes, *links])
    return "\n".join(
        [*lines, f"tools = ExtendedAgentTools(GraphSchema.from_models([{models}]))"]
    )
