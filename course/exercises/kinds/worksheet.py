"""The seven fields of the two-loads worksheet."""

from dataclasses import asdict, dataclass, field
from typing import Any, Self

from django import forms

from course.exercises.kinds.base import AnswerForm, Kind
from course.exercises.models import Assignment, Submission
from course.markup.lesson import Exercise
from course.site.form_fields import TextField, TextListField
from course.wall.wire import Json

MOST_ITEMS = 300
LONGEST_OPTION = 90
SPARE_ROWS = 3
"""Without JavaScript no row can be added, so each column comes with blank ones."""
LETTERS = {
    "task": "a",
    "intrinsic": "b",
    "extraneous": "c",
    "heaviest": "d",
    "tool": "e",
    "call": "f",
    "remainder": "g",
}


@dataclass(frozen=True)
class ItemColumn:
    """(b) or (c), as the form shows it."""

    name: str
    swatch: str
    hint: str
    items: list[str]

    @property
    def legend(self) -> str:
        return f"({LETTERS[self.name]}) {self.name.capitalize()}"

    @property
    def rows(self) -> list[tuple[str, str]]:
        """The label and the text of each row."""
        rows = enumerate(_with_spare_rows(self.items), 1)
        return [(f"{self.name.capitalize()} item {number}", item) for number, item in rows]


@dataclass(frozen=True)
class Answers:
    task: str = ""
    intrinsic: list[str] = field(default_factory=list)
    extraneous: list[str] = field(default_factory=list)
    heaviest: str = ""
    tool: str = ""
    call: str = ""
    remainder: str = ""

    @classmethod
    def from_json(cls, answers: dict[str, Any]) -> Self:
        return cls(**{name: value for name, value in answers.items() if name in LETTERS})

    def to_json(self) -> dict[str, Any]:
        return asdict(self)

    @property
    def suggested_remainder(self) -> str:
        """(g) follows (b) without (d) until the learner changes it."""
        return _without(self.intrinsic, self.heaviest)

    @property
    def heaviest_options(self) -> list[tuple[str, str, bool]]:
        """The value and label of each row of (b) as an option of (d), and whether it is chosen."""
        chosen = self.heaviest or None
        return [
            (str(place), _shortened(row) or f"Item {place + 1}", row == chosen)
            for place, row in enumerate(_with_spare_rows(self.intrinsic))
        ]

    @property
    def empty_fields(self) -> list[str]:
        values = self.to_json()
        return [
            f"({letter})" for name, letter in LETTERS.items() if not "".join(values[name]).strip()
        ]


class WorksheetForm(AnswerForm):
    task = TextField()
    intrinsic = TextListField()
    extraneous = TextListField()
    heaviest = TextField()
    tool = TextField()
    call = TextField()
    remainder = TextField()
    suggested_remainder = TextField()
    evidence = TextField()

    def clean(self) -> None:
        if max(len(self.cleaned_data[name]) for name in ("intrinsic", "extraneous")) > MOST_ITEMS:
            raise forms.ValidationError(f"A column may have {MOST_ITEMS} items. Remove some.")

    def answers(self) -> Json:
        given = super().answers()
        rows = [row.strip() for row in given["intrinsic"]]
        # (d) is posted as a position, so that an item can be typed and chosen without JavaScript.
        by_position = {str(position): row for position, row in enumerate(rows)}
        given["heaviest"] = by_position.get(given["heaviest"], "")
        given["intrinsic"] = [row for row in rows if row]
        given["extraneous"] = [row.strip() for row in given["extraneous"] if row.strip()]
        if given["remainder"].strip() == given.pop("suggested_remainder").strip():
            given["remainder"] = _without(given["intrinsic"], given["heaviest"])
        return given


class Worksheet(Kind):
    name = "worksheet"
    form = WorksheetForm
    takes_evidence = True
    has_one_right_answer = False
    can_be_shown_in_class = True

    def fields(self, exercise: Exercise, assignment: Assignment, answers: Json) -> Json:
        written = Answers.from_json(answers)
        columns = [
            ItemColumn(
                "intrinsic", "needed", "The judgment the task really takes", written.intrinsic
            ),
            ItemColumn(
                "extraneous", "extraneous", "What must be read on the way", written.extraneous
            ),
        ]
        return {"answers": written, "columns": columns}

    def omissions(self, submission: Submission) -> list[str]:
        return Answers.from_json(submission.answers).empty_fields


def _shortened(row: str) -> str:
    return row if len(row) <= LONGEST_OPTION else f"{row[: LONGEST_OPTION - 1]}…"


def _with_spare_rows(items: list[str]) -> list[str]:
    return items + [""] * SPARE_ROWS


def _without(items: list[str], heaviest: str) -> str:
    return "\n".join(item for item in items if item != heaviest)
