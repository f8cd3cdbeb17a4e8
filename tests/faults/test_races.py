"""Eight callers at once on the same keys and relationships."""

import asyncio
import random
from concurrent.futures import ThreadPoolExecutor

from tests.support.shop import link, shop

NAMES = [{"name": f"p{n}"} for n in range(8)]
PAIRS = [(a, b) for a in NAMES[:4] for b in NAMES[:4]]


def rounds(caller):
    """Every caller makes the same calls in each round, in an order of its own."""
    chance = random.Random(caller)

    def shuffled(items):
        return chance.sample(items, len(items))

    knows = {"rel_type": "KNOWS"}
    many = [link(a, b) for a in NAMES for b in NAMES[4:]]
    return [
        [
            ("create_node", {"label": "Person", "properties": p})
            for p in shuffled(NAMES)
        ],
        [("create_relationship", knows | link(*pair)) for pair in shuffled(PAIRS)],
        [("bulk_create_relationships", knows | {"items": shuffled(many)})],
        [("delete_relationship", knows | link(*pair)) for pair in shuffled(PAIRS)],
        [
            ("delete_node", {"label": "Person", "match_properties": p, "detach": True})
            for p in shuffled(NAMES)
        ],
    ]


# For each round: how many changes are reported, the error for the losers, and what is left.
EXPECTED = [
    (8, "conflict", [8, 0]),
    (16, None, [8, 16]),
    (32, None, [8, 48]),
    (16, "not-found", [8, 32]),
    (8, "not-found", [0, 0]),
]
COUNTS = "RETURN [COUNT { MATCH (:Person) }, COUNT { MATCH ()-[:KNOWS]->() }] AS counts"


def check(number, results, counts):
    changes, code, left = EXPECTED[number]
    rows = [row for caller in results for result in caller for row in result.rows]
    errors = [r.error for caller in results for r in caller if r.error]
    assert sum(row.get("created", 1) for row in rows) == changes, number
    assert [e for e in errors if e.code != code or "Try again" in e.message] == []
    assert counts == [{"counts": left}]


def test_threads(connect):
    graph = connect(shop())
    with ThreadPoolExecutor(8) as pool:
        for number, callers in enumerate(zip(*map(rounds, range(8)), strict=True)):
            results = list(
                pool.map(lambda calls: [graph.call(*c) for c in calls], callers)
            )
            check(number, results, graph.execute(COUNTS))


def test_tasks(address):
    async def race():
        async with shop().connect_async(address) as graph:
            await graph.setup()

            async def make(calls):
                return [await graph.call(*call) for call in calls]

            for number, callers in enumerate(zip(*map(rounds, range(8)), strict=True)):
                results = await asyncio.gather(*map(make, callers))
                check(number, results, await graph.execute(COUNTS))

    asyncio.run(race())
