"""The course as it stands on disk, recompiled a file at a time as files change."""

import os
import threading
import time
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path

from course import config
from course.lib.digests import digest
from course.lib.errors import BadInputError
from course.markup.folder import GLOSSARY, Compiled, compile_lesson, course_files, problems_of
from course.markup.lesson import Lesson
from course.markup.source import Problem
from course.site.storage import data_file

RECHECK_SECONDS = 0.5


@dataclass(frozen=True)
class Course:
    lessons: dict[str, Lesson] = field(default_factory=dict)
    problems: list[Problem] = field(default_factory=list)
    glossary: Lesson | None = None
    editions: dict[str, str] = field(default_factory=dict)
    """A digest for each slug. It changes when the page would, and is the same on every machine."""
    generation: int = 0

    def problems_in(self, lesson: Lesson) -> list[Problem]:
        return [problem for problem in self.problems if problem.file == str(lesson.file)]


@dataclass(frozen=True)
class _Entry:
    stamps: list[tuple[int, int] | None]
    latest: Compiled
    served: Lesson | None


class CourseCache:
    def __init__(self, root: Path) -> None:
        self._root = root
        self._lock = threading.Lock()
        self._entries: dict[Path, _Entry] = {}
        self._course = Course()
        self._checked = float("-inf")

    def course(self) -> Course:
        with self._lock:
            if time.monotonic() - self._checked >= RECHECK_SECONDS:
                self._refresh()
                self._checked = time.monotonic()
            return self._course

    def _refresh(self) -> None:
        try:
            entries = {file: self._entry(file) for file in course_files(self._root)}
        except (OSError, BadInputError):
            return  # An editor is in the middle of saving. Keep the last course meanwhile.
        if list(map(id, entries.values())) == list(map(id, self._entries.values())):
            return
        self._entries = entries
        problems = problems_of([entry.latest for entry in entries.values()])
        lessons: dict[str, Lesson] = {}
        editions: dict[str, str] = {}
        for file, entry in entries.items():
            if entry.served and file.name != GLOSSARY:
                own = [problem.message for problem in problems if problem.file == str(file)]
                lessons.setdefault(entry.served.slug, entry.served)
                editions.setdefault(entry.served.slug, digest(*entry.latest.texts, *own))
        glossary = next((e.served for f, e in entries.items() if f.name == GLOSSARY), None)
        generation = self._course.generation + 1
        self._course = Course(lessons, problems, glossary, editions, generation)

    def _entry(self, file: Path) -> _Entry:
        before = self._entries.get(file)
        if before and before.stamps == _stamps([file, *before.latest.source.reached]):
            return before
        own = _stamps([file])  # Taken before the read, so a save in between is not missed.
        compiled = compile_lesson(file, self._root)
        served = compiled.lesson
        if compiled.is_sound:
            _save_last_good(file, compiled.text)
        else:
            served = (before.served if before else self._last_good(file)) or served
        return _Entry(own + _stamps(compiled.source.reached), compiled, served)

    def _last_good(self, file: Path) -> Lesson | None:
        copy = _last_good_file(file)
        return compile_lesson(file, self._root, instead=copy).lesson if copy.exists() else None


def _save_last_good(file: Path, text: str) -> None:
    """Keep a sound lesson's text on disk, so that a restart does not serve a broken one."""
    copy, data = _last_good_file(file), text.encode()
    with suppress(OSError):
        if not copy.exists() or copy.read_bytes() != data:
            copy.parent.mkdir(exist_ok=True)
            # Write and then rename, or a full disk would leave half a file.
            draft = copy.with_suffix(f".{os.getpid()}")
            draft.write_bytes(data)
            draft.replace(copy)


def _last_good_file(file: Path) -> Path:
    return data_file("last-good") / f"{digest(str(file), length=16)}.md"


def _stamps(files: Iterable[Path]) -> list[tuple[int, int] | None]:
    found = (file.stat() if file.exists() else None for file in files)
    return [status and (status.st_mtime_ns, status.st_size) for status in found]


@cache
def _cache(root: Path) -> CourseCache:
    return CourseCache(root)


def course() -> Course:
    return _cache(config.lessons_folder()).course()
