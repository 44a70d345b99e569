"""An experiment's result: crowded and lean, with and without the tool. It runs no code."""

from dataclasses import dataclass
from functools import cached_property

from course.agent.tally import FEWEST_PAIRS, ArmTally
from course.experiments.findings import Finding, control_sentence, findings_of, next_steps
from course.experiments.models import SavedTask
from course.experiments.preview import CONTROL, WALLS
from course.lab.models import Run, Trial
from course.lab.results import levels_of
from course.lab.trial_status import TrialStatus
from course.scenarios.tasks.task import Task

ROWS = {"Without the tool": "", "With the tool": "+tool"}


@dataclass(frozen=True)
class Cell:
    arm: ArmTally
    runs: list[Run]

    @property
    def uncounted(self) -> int:
        return self.arm.errors + self.arm.cancelled


@dataclass(frozen=True)
class TwoByTwo:
    trial: Trial

    @cached_property
    def status(self) -> TrialStatus:
        return TrialStatus(self.trial)

    @cached_property
    def task(self) -> Task:
        """The task as it was run."""
        return task_of(self.status.runs[0])

    @cached_property
    def saved(self) -> SavedTask | None:
        """The task as it is now. None if it has been deleted."""
        found = SavedTask.objects.filter(draft__exercise_id=self.trial.own_task)
        return found.filter(draft__owner=self.trial.owner_id).select_related("draft").first()

    @property
    def is_outdated(self) -> bool:
        return self.saved is not None and self.saved.answers.task != self.task

    @cached_property
    def cells(self) -> dict[str, Cell]:
        runs = self.status.runs
        return {
            arm.name: Cell(arm, [run for run in runs if run.arm == arm.name])
            for arm in levels_of(runs)[0].tally.arms
        }

    @property
    def rows(self) -> list[tuple[str, list[Cell]]]:
        return [
            (label, [self.cells[wall + suffix] for wall in WALLS])
            for label, suffix in ROWS.items()
            if WALLS[0] + suffix in self.cells
        ]

    @property
    def control(self) -> Cell | None:
        return self.cells.get(CONTROL)

    @property
    def control_sentence(self) -> str:
        return control_sentence(self.control.arm) if self.control else ""

    @cached_property
    def findings(self) -> list[Finding]:
        """Empty until every run has ended, since a test that is read early misleads."""
        rows = [run.row for run in self.status.runs]
        return [] if self.status.unfinished else findings_of(rows)

    @property
    def found_no_difference(self) -> bool:
        has_enough = all(each.seeds >= FEWEST_PAIRS for each in self.findings)
        return has_enough and not any(each.is_clear for each in self.findings)

    @property
    def next_steps(self) -> list[str]:
        arms = [cell.arm for _, cells in self.rows for cell in cells]
        return next_steps(self.findings, arms, self.control.arm if self.control else None)


def task_of(run: Run) -> Task:
    return Task.from_json(run.setup_json["task"])
