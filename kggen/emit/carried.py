"""The modules of kggen's runtime and checker that a package imports, and no others."""

import ast
import posixpath
from collections.abc import Iterator, Mapping
from importlib.resources import files

# A folder of a package, and the one in kggen that it is copied from.
_SOURCES = {"_runtime": "runtime", "cypher": "cypher"}


def carried_modules(package: Mapping[str, str]) -> dict[str, str]:
    carried: dict[str, str] = {}
    waiting = [(path, text) for path, text in package.items() if path.endswith(".py")]
    seen: set[str] = set()
    while waiting:
        for path in set(_imported(*waiting.pop())) - seen:
            seen.add(path)
            folder, _, rest = path.partition("/")
            if (
                folder in _SOURCES
                and (file := files("kggen") / _SOURCES[folder] / rest).is_file()
            ):
                carried[path] = file.read_text(encoding="utf-8")
                waiting.append((path, carried[path]))
    return carried


def _imported(path: str, text: str) -> Iterator[str]:
    """Each file that a relative import here may mean, wherever in the module it stands."""
    for node in ast.walk(ast.parse(text)):
        if isinstance(node, ast.ImportFrom) and node.level:
            parts = [path, *[".."] * node.level, *(node.module or "").split(".")]
            module = posixpath.normpath(posixpath.join(*parts))
            yield from (f"{module}/{alias.name}.py" for alias in node.names)
            yield f"{module}.py"
            while module:
                yield f"{module}/__init__.py"
                module = posixpath.dirname(module)
