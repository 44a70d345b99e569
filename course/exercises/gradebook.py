"""The gradebook as rows, plain or in the forms that Canvas and Moodle import."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

from course.classroom.models import Cohort, Member
from course.exercises.standing import Standing, standings
from course.wall.wire import Json

Row = list[object]


@dataclass(frozen=True)
class Gradebook:
    prompts: dict[str, Json]
    rows: list[tuple[Member, list[Standing], float]]

    @classmethod
    def of(cls, cohort: Cohort) -> "Gradebook":
        students = sorted(cohort.students, key=lambda member: str(member).casefold())
        columns = {
            id: c for id, c in standings(cohort, students).items() if c and c[0].prompt["points"]
        }
        own = ([column[index] for column in columns.values()] for index in range(len(students)))
        rows = [
            (m, cells, round(sum(c.score or 0 for c in cells), 2))
            for m, cells in zip(students, own, strict=True)
        ]
        return cls({id: column[0].prompt for id, column in columns.items()}, rows)

    @property
    def titles(self) -> list[str]:
        return [f"{prompt['title']} [{id}]" for id, prompt in self.prompts.items()]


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
    """Canvas matches on its ids, and silently drops a title like "Final Score"."""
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


def _scores(cells: Sequence[Standing]) -> list[object]:
    return ["" if cell.score is None else cell.score for cell in cells]


FORMS: dict[str, Callable[[Gradebook], Iterator[Row]]] = {
    "plain": plain,
    "canvas": canvas,
    "moodle": moodle,
}
