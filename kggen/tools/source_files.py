"""`read_source`, `grep` and `list_source`, which `source_root` adds."""

from kggen.runtime.tools import source_files
from kggen.tools import shapes
from kggen.tools.tool import Context, Need, Recipe, Tool

ROOTS = Need("`source_root`", lambda context: context.manifest.source_roots)

_REGEX = "A regular expression, without look-around or back-references."
_GLOB = shapes.described(
    shapes.padded(shapes.TEXT), 'Only files like this, such as "*.md" or "2024/**".'
)
_LINE = {"line": shapes.INTEGER, "text": shapes.TEXT}


def _count(least: int, **keywords: object) -> shapes.Shape:
    return shapes.INTEGER | {"minimum": least} | keywords


def _context_lines(default: int) -> shapes.Shape:
    about = "Lines to show before and after each match."
    return _count(0, maximum=1000, default=default, description=about)


def read_source(context: Context) -> Tool:
    path = shapes.described(shapes.TEXT, "Relative to the source folder.")
    return Tool(
        name="read_source",
        description="Read a source file, a range of its lines, or those that match.",
        arguments=shapes.arguments(
            {"file_path": path},
            start_line=_count(0, description="The first line is 1."),
            end_line=_count(1, description="Inclusive."),
            grep=shapes.described(shapes.padded(shapes.TEXT), _REGEX),
            grep_context=_context_lines(2),
            max_matches=_count(1),
            max_chars=_count(1),
        ),
        plan=source_files.ReadSource(tuple(context.manifest.source_roots)),
        row=shapes.record(_LINE),
    )


def grep(context: Context) -> Tool:
    return Tool(
        name="grep",
        description="Search the source files. Each match is shown as path:line:text.",
        arguments=shapes.arguments(
            {"pattern": shapes.described(shapes.TEXT, _REGEX)},
            glob=_GLOB,
            context=_context_lines(0),
            max_results=_count(1, default=50),
            case_insensitive=shapes.BOOLEAN | {"default": False},
        ),
        plan=source_files.Grep(tuple(context.manifest.source_roots)),
        row=shapes.record({"path": shapes.TEXT, **_LINE, "matches": shapes.BOOLEAN}),
    )


def list_source(context: Context) -> Tool:
    return Tool(
        name="list_source",
        description="List the source files and folders.",
        arguments=shapes.arguments(
            {},
            path=shapes.TEXT | {"default": "."},
            depth=_count(1, default=1, description="Levels of folders to show."),
            glob=_GLOB,
            dirs_only=shapes.BOOLEAN | {"default": False},
        ),
        plan=source_files.ListSource(tuple(context.manifest.source_roots)),
        row=shapes.record({"path": shapes.TEXT, "is_folder": shapes.BOOLEAN}),
    )


RECIPES = tuple(
    Recipe(build, None, ROOTS) for build in (read_source, grep, list_source)
)
