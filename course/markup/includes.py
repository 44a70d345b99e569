"""The `source` block: code read from a file, so that what a lesson shows cannot go stale."""

import ast
import re
from pathlib import Path

from course import config
from course.lib.errors import BadInputError, unknown
from course.lib.textfiles import read_text
from course.markup.lesson import Box
from course.markup.options import Options, Words
from course.markup.passages import code_passage, with_highlights
from course.markup.raw_block import RawBlock

OURS = {
    "leanwall:loop": "agent/loop.py",
    "leanwall:assemble": "wall/assemble.py",
    "leanwall:budget": "wall/budget.py",
}
"""The only files outside a course folder that a lesson may show."""


class SourceOptions(Options):
    file: str = ""
    names: Words = ()
    lines: str = ""
    highlight: str = ""


def source(block: RawBlock) -> Box:
    options = block.options(SourceOptions)
    file = _file(options.file, block)
    text = read_text(file)
    if options.names:
        definition = _our_definition if options.file in OURS else _definition
        text = "\n\n\n".join(definition(text, name, file) for name in options.names)
    elif options.lines:
        text = _lines(text, options.lines)
    code = code_passage(text, file.suffix[1:])
    code = with_highlights(code, options.highlight, block.line, block.source)
    return Box("source", block.title, (code, *block.body()))


def _file(name: str, block: RawBlock) -> Path:
    if not name:
        raise BadInputError('A source block needs an indented "file:".')
    if name.startswith("leanwall:"):
        if name not in OURS:
            raise BadInputError(unknown("source file", name, OURS))
        return config.PACKAGE / OURS[name]
    return block.source.resolve_file(name)


def _our_definition(text: str, name: str, file: Path) -> str:
    """Follow an import, so that a lesson can still cite a function that has moved."""
    for node in ast.parse(text).body:
        if not isinstance(node, ast.ImportFrom) or not node.module:
            continue
        if node.module.startswith("course.") and name in (alias.name for alias in node.names):
            file = config.PACKAGE.parent / f"{node.module.replace('.', '/')}.py"
            text = read_text(file)
    return _definition(text, name, file)


def _definition(text: str, name: str, file: Path) -> str:
    try:
        body = ast.parse(text).body
    except (SyntaxError, RecursionError, MemoryError) as error:
        raise BadInputError(f'names: {file.name} is not Python. Use "lines:" instead.') from error
    kinds = (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef)
    known = {node.name: node for node in body if isinstance(node, kinds)}
    if name not in known:
        raise BadInputError(unknown("function or class", name, known))
    node = known[name]
    first = min(part.lineno for part in (node, *node.decorator_list))
    return "\n".join(text.split("\n")[first - 1 : node.end_lineno])


def _lines(text: str, wanted: str) -> str:
    lines, found = text.splitlines(), re.fullmatch(r"(\d{1,7}) ?[-–] ?(\d{1,7})", wanted)
    if not found or not 1 <= int(found[1]) <= int(found[2]) <= len(lines):
        raise BadInputError(f'lines: give a range within 1-{len(lines)}, not "{wanted}".')
    return "\n".join(lines[int(found[1]) - 1 : int(found[2])])
