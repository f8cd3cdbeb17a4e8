"""What the commands that read a live database share."""

import argparse
import shutil
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from kggen.printable import printable

_ERASE_LINE = "\r\x1b[K"


def add_survey_options(parser: argparse.ArgumentParser, sample: str) -> None:
    parser.add_argument(
        "--database", metavar="NAME", help="a Neo4j database; default: $NEO4J_DATABASE"
    )
    parser.add_argument(
        "--sample",
        type=_sample_size,
        default=sample,
        metavar="N",
        help=f"how many to read of each label and type, or `all`; default: {sample}",
    )
    parser.epilog = "The login comes from $NEO4J_USERNAME and $NEO4J_PASSWORD."


def _sample_size(text: str) -> int | None:
    if text == "all":
        return None
    if not text.isdecimal() or int(text) < 1:
        raise argparse.ArgumentTypeError("expected a whole number above 0, or `all`")
    return int(text)


@contextmanager
def progress_lines() -> Iterator[Callable[[str], None]]:
    """On a terminal each step replaces the last; in a log they all stay."""
    is_terminal = sys.stderr.isatty()

    def show(step: str) -> None:
        line = printable(step)
        if is_terminal:
            line = _ERASE_LINE + line[: shutil.get_terminal_size().columns - 1]
        print(line, end="" if is_terminal else "\n", file=sys.stderr, flush=True)

    try:
        yield show
    finally:
        if is_terminal:
            show("")
