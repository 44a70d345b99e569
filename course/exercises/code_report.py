"""What a learner is shown after running a code exercise's visible tests."""

from dataclasses import dataclass
from typing import Self

from course.exercises.runner import Outcome, run_visible
from course.markup.lesson import Assessment


@dataclass(frozen=True)
class Row:
    outcome: Outcome
    is_open: bool
    line: int | None
    """The number of the learner's line that raised an error."""
    line_text: str


@dataclass(frozen=True)
class Report:
    rows: list[Row]
    total: int

    @classmethod
    def of(cls, code: str, assessment: Assessment) -> Self:
        outcomes, lines = list(run_visible(code, assessment.visible)), code.rstrip().split("\n")
        first_failure = next((outcome for outcome in outcomes if not outcome.passed), None)

        def row(outcome: Outcome) -> Row:
            line = outcome.error.line if outcome.error else None
            return Row(outcome, outcome is first_failure, line, lines[line - 1] if line else "")

        return cls([row(outcome) for outcome in outcomes], len(assessment.visible))

    @property
    def passed(self) -> int:
        return sum(row.outcome.passed for row in self.rows)

    @property
    def not_run(self) -> int:
        return self.total - len(self.rows)

    @property
    def was_loaded(self) -> bool:
        return self.rows[0].outcome.was_loaded
