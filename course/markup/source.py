"""A lesson file being read: where we are in it, and the problems found so far."""

import re
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Literal

from course.markup.lesson import Conversation
from course.wall.turns import Price


@dataclass(frozen=True, order=True)
class Problem:
    file: str
    line: int
    severity: Literal["error", "warning"]
    message: str

    def __str__(self) -> str:
        prefix = "warning: " if self.severity == "warning" else ""
        return f"{self.file}:{self.line}: {prefix}{self.message}"


@dataclass
class Source:
    file: Path
    root: Path
    """The course folder. Nothing outside it may be reached."""
    problems: list[Problem] = field(default_factory=list)
    ids: dict[str, int] = field(default_factory=dict)
    course_ids: dict[str, int] = field(default_factory=dict)
    """Those of the ids that learners' work is tied to, which must be unique in the course."""
    anchors: list[tuple[str, int]] = field(default_factory=list)
    files: set[str] = field(default_factory=set)
    conversations: dict[str, Conversation] = field(default_factory=dict)
    polls: list[str] = field(default_factory=list)
    price: Price | None = None
    references: dict[str, Any] = field(default_factory=dict)
    """Markdown's link definitions, shared by every block in the file."""

    def error(self, line: int, message: str) -> None:
        self.problems.append(Problem(str(self.file), line, "error", message))

    def warn(self, line: int, message: str) -> None:
        self.problems.append(Problem(str(self.file), line, "warning", message))

    def claim(self, id: str, line: int) -> None:
        if not re.fullmatch(r"[A-Za-z0-9][\w-]{0,79}", id, re.ASCII):
            self.error(line, f'The id "{id}" may hold only letters, digits, "-" and "_".')
        elif id in self.ids:
            self.error(line, f'The id "{id}" is repeated: line {self.ids[id]} has it already.')
        else:
            self.ids[id] = line

    def fresh_id(self, title: str, line: int) -> str:
        stem = id = slugify(title) or "section"
        copy = 1
        while id in self.ids:
            copy += 1
            id = f"{stem}-{copy}"
        self.ids[id] = line
        return id


def slugify(text: str) -> str:
    return re.sub(r"[\W_]+", "-", re.sub(r"['’]", "", text.lower())).strip("-")


def slug_of(file: Path) -> str:
    return slugify(re.sub(r"^\d+[-_. ]+(?=.)", "", file.stem)) or "lesson"
