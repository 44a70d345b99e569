"""The gradebook as rows, plain or in the forms that Canvas and Moodle import."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace

from course.classroom.models import Cohort, Member
from course.exercises.prompts import successor_of
from course.exercises.status import ExerciseStatus
from course.exercises.student_status import Column, columns
from course.wall.wire import Json

Row = list[object]


@dataclass(frozen=True)
class Gradebook:
    prompts: dict[str, Json]
    rows: list[tuple[Member, list[ExerciseStatus], float]]
    undecided: list[Column]

    @classmethod
    def of(cls, cohort: Cohort) -> "Gradebook":
        students = sorted(cohort.students, key=lambda member: str(member).casefold())
        every = columns(cohort, students)
        graded = {
            id: _counted(column, every)
            for id, column in every.items()
            if column.prompt["points"] and not column.is_dropped
        }
        own = ([cells[index] for cells in graded.values()] for index in range(len(students)))
        rows = [
            (m, cells, round(sum(c.score or 0 for c in cells), 2))
            for m, cells in zip(students, own, strict=True)
        ]
        undecided = [column for column in every.values() if column.needs_a_decision]
        return cls({id: every[id].prompt for id in graded}, rows, undecided)

    @property
    def unlisted(self) -> list[Member]:
        """Students whom a platform's export leaves out, in a class that has a roster."""
        members = [member for member, _, _ in self.rows]
        off_roster = [member for member in members if not member.name]
        return off_roster if len(off_roster) < len(members) else []

    @property
    def unclaimed(self) -> list[Member]:
        """Rostered students with no account, whose rows are blank."""
        return [member for member, _, _ in self.rows if member.user_id is None]

    @property
    def titles(self) -> list[str]:
        return [f"{prompt['title']} [{id}]" for id, prompt in self.prompts.items()]


def _counted(column: Column, every: dict[str, Column]) -> list[ExerciseStatus]:
    """Work that was done again under an exercise's new id is not counted under its old one too."""
    is_undecided = column.is_removed and not column.assignment.fate
    if not (is_undecided and (successor := successor_of(column.prompt))):
        return column.statuses
    pairs = zip(column.statuses, every[successor].statuses, strict=True)
    return [old if new.score is None else replace(old, versions=()) for old, new in pairs]


def plain(book: Gradebook) -> Iterator[Row]:
    yield ["name", "email", "login", "student id", "username", *book.titles, "total", "late"]
    for member, cells, total in book.rows:
        late = " ".join(cell.assignment.exercise_id for cell in cells if cell.is_late)
        username = member.user.username if member.user else ""
        yield [
            str(member),
            member.email,
            member.login,
            member.student_id,
            username,
            *_scores(cells),
            total,
            late,
        ]


def canvas(book: Gradebook) -> Iterator[Row]:
    """Rows for Canvas, which matches on its ids and silently drops a title like "Final Score"."""
    titles = (re.sub(r"(?i)\b(fin|curr)(al|ent)", r"\1-\2", title) for title in book.titles)
    yield ["Student", "ID", "SIS User ID", "SIS Login ID", "Section", *titles]
    yield [
        "    Points Possible",
        "",
        "",
        "",
        "",
        *(prompt["points"] for prompt in book.prompts.values()),
    ]
    for m, cells, _ in book.rows:
        if m.lms_id or m.student_id or m.login:
            yield [str(m), m.lms_id, m.student_id, m.login, m.section, *_scores(cells)]


def moodle(book: Gradebook) -> Iterator[Row]:
    """One unknown user aborts Moodle's import, so only rostered students are listed."""
    yield ["Email address", "ID number", *book.titles]
    yield from ([m.email, m.student_id, *_scores(cells)] for m, cells, _ in book.rows if m.email)


def _scores(cells: Sequence[ExerciseStatus]) -> list[object]:
    return ["" if cell.score is None else cell.score for cell in cells]


FORMS: dict[str, Callable[[Gradebook], Iterator[Row]]] = {
    "plain": plain,
    "canvas": canvas,
    "moodle": moodle,
}
