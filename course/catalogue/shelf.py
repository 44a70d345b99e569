"""The course as it stands on disk, recompiled a file at a time as files change."""

import threading
import time
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from course import config
from course.errors import BadInputError
from course.markup.folder import Compiled, compile_lesson, lesson_files, problems_of
from course.markup.lesson import Lesson
from course.markup.source import Problem

RECHECK_SECONDS = 0.5


@dataclass(frozen=True)
class Course:
    lessons: dict[str, Lesson]
    problems: list[Problem]


@dataclass(frozen=True)
class _Entry:
    stamp: tuple[int, int]
    latest: Compiled
    served: Lesson | None


class Shelf:
    def __init__(self, root: Path) -> None:
        self._root = root
        self._lock = threading.Lock()
        self._entries: dict[Path, _Entry] = {}
        self._course = Course({}, [])
        self._checked = float("-inf")

    def course(self) -> Course:
        with self._lock:
            if time.monotonic() - self._checked >= RECHECK_SECONDS:
                self._refresh()
                self._checked = time.monotonic()
            return self._course

    def _refresh(self) -> None:
        try:
            self._entries = {file: self._entry(file) for file in lesson_files(self._root)}
        except (OSError, BadInputError):
            return  # An editor is in the middle of saving. What we have will do until it has.
        lessons: dict[str, Lesson] = {}
        for entry in self._entries.values():
            if entry.served:
                lessons.setdefault(entry.served.slug, entry.served)
        self._course = Course(lessons, problems_of([e.latest for e in self._entries.values()]))

    def _entry(self, file: Path) -> _Entry:
        status, before = file.stat(), self._entries.get(file)
        stamp = (status.st_mtime_ns, status.st_size)
        if before and before.stamp == stamp:
            return before
        compiled = compile_lesson(file, self._root)
        last_good = None if compiled.is_sound or before is None else before.served
        return _Entry(stamp, compiled, last_good or compiled.lesson)


@cache
def _shelf(root: Path) -> Shelf:
    return Shelf(root)


def course() -> Course:
    return _shelf(config.lessons_folder()).course()
