"""`kggen init` on a graph of 100,000 nodes and on one of 1,000,000, on each engine."""

import os
import statistics
import subprocess
import sys
import time
from contextlib import closing
from multiprocessing import get_context

from benchmarks.support import Figure, workspace
from kggen.runtime.engines import open_engine
from kggen.runtime.plan import Query
from tests.support.neo4j_server import Neo4jServer

SIZES = (100_000, 1_000_000)
RUNS = 5
MAX_RATIO = 3
MAX_MEGABYTES = 300

NODES_PER_ROW = 5
ROWS_PER_BATCH = 5_000
SCHEMA = (
    "CREATE CONSTRAINT IF NOT EXISTS FOR (n:Person) REQUIRE n.name IS UNIQUE",
    "CREATE INDEX born IF NOT EXISTS FOR (n:Person) ON (n.born)",
)
GROW = """
UNWIND range($first, $last) AS i
CREATE (film:Movie {title: 'Film ' + toString(i), released: 1950 + i % 70, tags: ['a', 'b']})
CREATE (:Person:Director {name: 'd' + toString(i), born: 1900 + i % 99})-[:DIRECTED]->(film)
WITH i, film UNWIND range(1, 3) AS role
CREATE (:Person {name: toString(role) + 'a' + toString(i), born: 1900 + i % 99, height: 1.7})
  -[:ACTED_IN {roles: ['Extra']}]->(film)
"""


def grow(address: str, have: int, want: int) -> None:
    with closing(open_engine(address)) as engine:
        for statement in SCHEMA:
            engine.run(Query(statement, {}, writes=True))
        for first in range(
            have // NODES_PER_ROW, want // NODES_PER_ROW, ROWS_PER_BATCH
        ):
            rows = {"first": first, "last": first + ROWS_PER_BATCH - 1}
            engine.run(Query(GROW, rows, writes=True))


def run_once(*arguments: str) -> tuple[float, float]:
    """Seconds and peak megabytes of a whole kggen process."""
    command = [sys.executable, "-m", "kggen", *arguments]
    started = time.perf_counter()
    process = subprocess.Popen(
        command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL
    )
    _, status, usage = os.wait4(process.pid, 0)
    process.returncode = os.waitstatus_to_exitcode(status)
    if process.returncode:
        raise SystemExit(f"failed: {' '.join(command)}")
    per_megabyte = 1e6 if sys.platform == "darwin" else 1e6 / 1024
    return time.perf_counter() - started, usage.ru_maxrss / per_megabyte


def on_engine(engine: str, address: str) -> list[Figure]:
    manifest = str(workspace() / f"{engine}.yaml")
    init = ("init", "--from", address, "-o", manifest, "--force")
    medians, peak = [], 0.0
    for have, size in zip((0, *SIZES), SIZES, strict=False):
        # In a process of its own, since a child inherits its parent's peak memory.
        with get_context("spawn").Pool(1) as pool:
            pool.apply(grow, (address, have, size))
        run_once(*init)
        runs = [run_once(*init) for _ in range(RUNS)]
        medians.append(statistics.median(seconds for seconds, _ in runs))
        peak = max(megabytes for _, megabytes in runs)
    small, large = medians
    verify_s, _ = run_once("verify", manifest, "--db", address)
    work = f"on {SIZES[1]:,} nodes, {engine}"
    return [
        Figure(
            f"`init` {work}, against {SIZES[0]:,}",
            f"{large / small:.2f}x the cost ({large:.2f} against {small:.2f} s)",
            f"under {MAX_RATIO}x",
            large / small < MAX_RATIO,
        ),
        Figure(
            f"Peak memory of `init` {work}",
            f"{peak:.0f} MB",
            f"under {MAX_MEGABYTES} MB",
            peak < MAX_MEGABYTES,
        ),
        Figure(f"`verify`, reading everything, {work}", f"{verify_s:.1f} s"),
    ]


def measure() -> list[Figure]:
    with Neo4jServer(memory_mb=1536) as server:
        figures = on_engine("Neo4j", server.uri)
    return figures + on_engine("KGLite", str(workspace() / "graph.kgl"))
