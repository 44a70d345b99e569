"""A folder of lessons: finding the files, and the rules that span them."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

from course.lib.errors import BadInputError, unknown
from course.lib.textfiles import read_text
from course.markup.lesson import Box, Lesson, Module, html_of
from course.markup.options import Options, read_options
from course.markup.parse import parse_lesson
from course.markup.source import Problem, Source, slug_of

MODULE_FILE = "module.yaml"
GLOSSARY = "_glossary.md"


@dataclass(frozen=True)
class Compiled:
    """The result of compiling one file. `lesson` is None only if the file could not be read."""

    lesson: Lesson | None
    source: Source
    text: str = ""

    @property
    def texts(self) -> Iterator[str]:
        """Every text that the lesson's pages are rendered from."""
        yield self.text
        if self.lesson:
            yield str(self.lesson.module)
            yield from (html_of(box.body) for box in self.lesson.all(Box) if box.kind == "source")

    @property
    def is_sound(self) -> bool:
        return all(problem.severity != "error" for problem in self.source.problems)


class ModuleOptions(Options):
    title: str = ""


def lesson_files(root: Path) -> list[Path]:
    """List the lessons in course order, skipping READMEs and names that start with "." or "_"."""
    if not root.is_dir():
        raise BadInputError(f"There is no course folder at {root}.")
    found = [
        file
        for file in (*root.glob("*"), *root.glob("*/*"))
        if file.suffix.lower() == ".md"
        and not any(part.startswith((".", "_")) for part in file.relative_to(root).parts)
    ]
    lessons = [file for file in found if file.stem.lower() != "readme"] or found
    return sorted(lessons, key=lambda file: [_numbered(p) for p in file.relative_to(root).parts])


def course_files(root: Path) -> list[Path]:
    """The lessons, and the glossary if there is one."""
    return [*lesson_files(root), *root.glob(GLOSSARY)]


def compile_lesson(file: Path, root: Path, *, instead: Path | None = None) -> Compiled:
    """Compile `file`. If `instead` is given, the text is read from that earlier copy of it."""
    source = Source(file, root)
    try:
        text = read_text(instead or file)
        return Compiled(parse_lesson(text, source, _module(source)), source, text)
    except BadInputError as error:
        source.error(getattr(error, "line", 1), str(error))
        return Compiled(None, source)


def clashes(compiled: Iterable[Compiled]) -> Iterator[Problem]:
    """Report slugs and ids that two files share, since learners' work is tied to them."""
    first_use: dict[tuple[str, str], Path] = {}
    for item in compiled:
        names = [("id", id, line) for id, line in item.source.course_ids.items()]
        for what, name, line in [("slug", item.lesson.slug, 1), *names] if item.lesson else ():
            if (first := first_use.setdefault((what, name), item.source.file)) != item.source.file:
                message = f'The {what} "{name}" is repeated: {first.name} has it already.'
                yield Problem(str(item.source.file), line, "error", message)


def dead_links(compiled: list[Compiled]) -> Iterator[Problem]:
    ids = {slug_of(i.source.file): i.source.ids for i in compiled if i.source.file.name != GLOSSARY}
    for item in compiled:
        for slug, anchor, line in item.source.links:
            if slug not in ids:
                why = unknown("lesson", slug, ids)
            elif anchor and anchor not in ids[slug]:
                why = unknown("anchor", anchor, ids[slug])
            else:
                continue
            yield Problem(str(item.source.file), line, "error", f"Dead link. {why}")


def problems_of(compiled: list[Compiled]) -> list[Problem]:
    own = (problem for item in compiled for problem in item.source.problems)
    return sorted({*clashes(compiled), *dead_links(compiled), *own})


def _numbered(name: str) -> tuple[int, str]:
    match = re.match(r"(\d+)[-_. ]*(.*)", name)
    return (int(match[1]), match[2]) if match else (-1, name)


def _module(lesson: Source) -> Module:
    folder = lesson.file.parent
    if folder == lesson.root:
        return Module()
    number, name = _numbered(folder.name)
    title = re.sub(r"[-_]+", " ", name).capitalize()
    lesson.reached.append(file := folder / MODULE_FILE)
    if file.is_file():
        source = Source(file, lesson.root, lesson.problems)
        title = read_options(ModuleOptions, read_text(file).split("\n"), 1, source).title or title
    return Module(None if number < 0 else number, title)
