"""Run the benchmarks, or the named ones, and print one table."""

import importlib
import pickle
import subprocess
import sys
import tempfile
from pathlib import Path

from benchmarks.support import Figure

NAMES = (
    "start_up",
    "calls",
    "interfaces",
    "checker",
    "query_graph",
    "search",
    "facts",
    "mcp_server",
    "init",
)


def main(names: list[str]) -> None:
    figures = [figure for name in names or NAMES for figure in _in_own_process(name)]
    print("| Work | Measured | Target | Met |\n|---|---|---|---|")
    for work, measured, target, met in figures:
        print(
            f"| {work} | {measured} | {target} | {'' if met is None else 'yes' if met else '**no**'} |"
        )


def _in_own_process(name: str) -> list[Figure]:
    """So that no benchmark inherits another's servers or memory."""
    print(f"Measuring {name}...", file=sys.stderr)
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder, "figures")
        subprocess.run(
            [sys.executable, "-m", "benchmarks", "--save", name, str(file)], check=True
        )
        figures: list[Figure] = pickle.loads(file.read_bytes())
    return figures


if sys.argv[1:2] == ["--save"]:
    measured = importlib.import_module(f"benchmarks.{sys.argv[2]}").measure()
    Path(sys.argv[3]).write_bytes(pickle.dumps(measured))
else:
    main(sys.argv[1:])
