"""Check a course, and report every problem in one pass."""

import os
from argparse import ArgumentParser, Namespace
from dataclasses import asdict
from pathlib import Path

from course import config
from course.cli.output import add_format, report
from course.lib.errors import BadInputError
from course.lib.wording import counted


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("folder", nargs="?", metavar="DIR", help="by default, the course in use")
    add_format(parser)


def run(arguments: Namespace) -> int:
    from course.markup.folder import (
        GLOSSARY,
        compile_lesson,
        course_files,
        lesson_files,
        problems_of,
    )
    from course.markup.slides import slides_of

    root = Path(arguments.folder or _relative_if_inside_cwd(config.lessons_folder()))
    files = lesson_files(root)
    if not files:
        raise BadInputError(f"There are no lessons (.md files) in {root}.")
    compiled = [compile_lesson(file, root) for file in course_files(root)]
    problems = problems_of(compiled)
    lessons = [
        {
            "slug": lesson.slug,
            "title": lesson.title,
            "minutes": lesson.minutes,
            "sections": len(lesson.sections),
            "slides": len(slides_of(lesson)),
            "conversations": len(lesson.conversations),
        }
        for lesson in (item.lesson for item in compiled)
        if lesson and lesson.file.name != GLOSSARY
    ]
    errors = sum(problem.severity == "error" for problem in problems)
    totals = (
        f"{counted(len(files), 'lesson')}, {counted(errors, 'error')}, "
        f"{counted(len(problems) - errors, 'warning')}"
    )
    document = {"lessons": lessons, "problems": [asdict(problem) for problem in problems]}
    report(arguments, document, "\n".join([*map(str, problems), totals]))
    return 1 if errors else 0


def _relative_if_inside_cwd(folder: Path) -> str:
    return os.path.relpath(folder) if folder.is_relative_to(Path.cwd()) else str(folder)
