"""Print the manifest's JSON Schema, for editors."""

import argparse
import json


def configure(parser: argparse.ArgumentParser) -> None:
    """It takes no options."""


def run(options: argparse.Namespace) -> int:
    from kggen.editor_schema import manifest_schema

    print(json.dumps(manifest_schema(), indent=2))
    return 0
