"""`search_nodes`: a page of one label's nodes."""

import re
from collections.abc import Collection
from typing import Any, NamedTuple

from ..catalog import Call
from ..errors import choose, invalid, same_name
from ..plan import Plan, Query
from ..results import Answer
from ..tables import NodeTable
from ..values import PropertyName
from .access import Access, best_access
from .filters import Condition, conditions, is_ordered


class Order(NamedTuple):
    by: str
    descending: bool = False


def search_nodes(call: Call, arguments: Any) -> Plan[Answer]:
    table = call.catalog.node(arguments.label)
    wanted = conditions(table, arguments.filters, "filters")
    order = parse_order(arguments.order_by, table.types, f"a property of {table.name}")
    if order and not is_ordered(table.types[order.by]):
        raise invalid("order_by", f"a {table.types[order.by]} has no order.")
    size, offset = call.page_size(arguments.limit), arguments.offset or 0
    found = yield search_query(
        call, table, wanted, order, offset, call.fetch_size(size)
    )
    is_asked = arguments.limit is not None
    return Answer.page(
        found, size, offset=offset, asked_for_page=is_asked, label=table.name
    )


def parse_order(text: str | None, names: Collection[str], what: str) -> Order | None:
    if not text or (text == "null" and text not in names):
        return None
    if name := same_name(text, names):
        return Order(name)
    name, _, last = text.strip().rpartition(" ")
    if not re.fullmatch("(?i)(asc|desc)(ending)?", last):
        name, last = text, ""
    return Order(choose(name.strip(), names, "order_by", what), last[:1] in ("d", "D"))


def search_query(
    call: Call,
    table: NodeTable,
    wanted: list[Condition],
    order: Order | None,
    offset: int,
    limit: int,
) -> Query:
    access = best_access(table, wanted)
    if order is None and access.property:
        order = Order(access.property)
    elif order is None and not wanted and len(table.key) == 1:
        order = Order(table.key[0])
    params = access.params | {
        "order_by": PropertyName(order.by if order else ""),
        "descending": bool(order and order.descending),
        "offset": offset,
        "limit": limit,
    }
    name = _statement_name(table, access, order, call.embedded)
    return Query(table.statements[name], params, columns=table.columns)


def _statement_name(
    table: NodeTable, access: Access, order: Order | None, embedded: bool
) -> str:
    direction = "descending" if order and order.descending else "ascending"
    if access.kind == "key":
        return "search by key"
    if (
        order
        and order.by == access.property
        and (access.kind == "range" or not order.descending)
    ):
        return f"search by {direction} {access.kind} of {access.property}"
    if access.property:
        return f"search by {access.kind} of {access.property}"
    # KGLite does not read an index in order, so there a scan is quicker.
    if order and order.by in table.indexed and not embedded:
        return f"search in {direction} order of {order.by}"
    is_key_order = order is None or (not order.descending and (order.by,) == table.key)
    return "search by scan" if is_key_order else "search by scan, in any order"
