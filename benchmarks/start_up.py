"""Tokens, start-up and build time, on 30 and 300 labels."""

import importlib
import json
import os
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from typing import Any

from benchmarks import rival
from benchmarks.support import (
    Figure,
    interleaved,
    times_faster,
    times_slower,
    tokens,
    workspace,
)

SPECS = "tools.all_tool_specs('openai'); tools.schema_context_for_prompt()"
FIRST_CALL = "assert tools.handle_tool_call('create_node', {'label': 'Order', 'properties': {'code': 'a'}})"


# The least that any package with Pydantic models must do.
ONE_MODEL = "from pydantic import create_model; create_model('A', a=(int, ...))(a=1)"


def measure() -> list[Figure]:
    figures, seconds = [], {}
    for labels, fewer_tokens, first_call in ((30, 2, 1.5), (300, 10, 4)):
        nodes, links = rival.sized_schema(labels)
        ours, theirs = f"ours_{labels}", f"theirs_{labels}"
        (workspace() / f"{ours}.yaml").write_text(
            rival.as_manifest(nodes, links, rival.EIGHT_TOOLS)
        )
        (workspace() / f"{theirs}.py").write_text(rival.as_rival_module(nodes, links))
        seconds[labels], megabytes = _build(ours)
        again, _ = _build(ours)
        figures += [
            Figure(
                f"Build, {labels} labels: memory",
                f"{megabytes:.0f} MB",
                "under 1 GB",
                megabytes < 1000,
            ),
            Figure(
                f"Unchanged rebuild, {labels} labels",
                f"{again:.2f} s",
                "about 1 s",
                again < 1.5,
            ),
            *_compare(labels, ours, theirs, fewer_tokens, first_call),
        ]
    return [
        Figure(
            "Build, 30 labels", f"{seconds[30]:.1f} s", "about 5 s", seconds[30] < 6
        ),
        times_slower(
            "Build, 300 labels against 30", seconds[300], seconds[30], 12, "s"
        ),
        *figures,
    ]


def _build(name: str) -> tuple[float, float]:
    command = [sys.executable, "-m", "kggen", "build", f"{name}.yaml", "-o", name]
    started = time.perf_counter()
    process = subprocess.Popen(command, cwd=workspace(), stdout=subprocess.DEVNULL)
    _, process.returncode, usage = os.wait4(process.pid, 0)
    if process.returncode:
        raise RuntimeError(f"{name} did not build")
    return time.perf_counter() - started, usage.ru_maxrss / 1024


def _compare(
    labels: int, ours: str, theirs: str, fewer_tokens: float, first_call: float
) -> Iterator[Figure]:
    rival.site_packages()
    importlib.invalidate_caches()
    sizes = _tokens(importlib.import_module(ours)), _tokens(
        importlib.import_module(theirs).tools
    )
    yield times_faster(
        f"Tokens in specs and prompt, {labels} labels", *sizes, fewer_tokens, "tokens"
    )
    for work, code, target in (
        ("specs", SPECS, 8),
        ("a first validated call", FIRST_CALL, first_call),
    ):
        programs = (
            f"import {ours} as tools; {code}",
            f"from {theirs} import tools; {code}",
        )
        mine, other = interleaved(*map(_process, programs), rounds=15)
        yield times_faster(
            f"Process start to {work}, {labels} labels", mine, other, target
        )
    least, other = interleaved(_process(ONE_MODEL), _process(programs[1]), rounds=15)
    work = f"Process start to one bare Pydantic model, {labels} labels"
    yield Figure(work, times_faster(work, least, other, 1).measured)


def _tokens(tools: Any) -> int:
    return tokens(
        json.dumps(tools.all_tool_specs("openai")) + tools.schema_context_for_prompt()
    )


def _process(program: str) -> Callable[[], object]:
    """Without `site`, whose start-up hooks belong to this environment and to neither side."""
    environment = {"PYTHONPATH": os.pathsep.join(filter(None, sys.path))}
    command = [sys.executable, "-S", "-c", program]
    return lambda: subprocess.run(command, env=environment, check=True)
