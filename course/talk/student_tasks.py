"""A student's own task before the whole room: only with consent, and without names."""

from dataclasses import dataclass
from functools import lru_cache
from uuid import UUID

from course.agent.state import Arm
from course.exercises.models import Submission
from course.experiments.preview import WALLS
from course.experiments.two_by_two import task_of
from course.lab import runs
from course.lab.models import Trial, own_task_name
from course.markup.lesson import Lab, Lesson
from course.scenarios.tasks.scenario import scenario_of
from course.scenarios.tasks.task import Task
from course.talk import worksheets
from course.talk.models import Demonstration, Talk
from course.talk.text_pages import Column, Item, Page, paginate

OVERLAY = "task"
TITLE = "A student’s task"
"""The talk's review keeps this title after consent is withdrawn, so it is not the author's."""


@dataclass(frozen=True)
class RoomTask:
    lab: Lab
    pages: list[Page]
    """The question and its options, and last an empty page on which the lab is shown."""


def on_screen(talk: Talk, lesson: Lesson) -> RoomTask | None:
    """The task that the talk has up. Consent is checked at every call."""
    id = worksheets.allowed_subject(talk, lesson) if talk.overlay == OVERLAY else None
    return _room_task(talk, id) if id else None


def labs_of(talk: Talk, lesson: Lesson) -> list[Lab]:
    """The labs that a talk can run now."""
    task = on_screen(talk, lesson)
    return [*lesson.all(Lab), *([task.lab] if task else [])]


def delete_copies(submission_id: UUID) -> None:
    """Delete every run that a room made of a task, since each one holds it."""
    name = own_task_name(submission_id)
    Demonstration.objects.filter(lab_id=name).delete()
    runs.delete(Trial.objects.filter(own_task=name))


@lru_cache(maxsize=4)  # A whole hall asks for it, and a submission never changes.
def _room_task(talk: Talk, submission_id: UUID) -> RoomTask | None:
    """The tool is left out, because names cannot be taken out of code without breaking it."""
    submission = Submission.objects.get(id=submission_id)
    if not (submission.trial and submission.trial.is_experiment):
        return None
    written, anonymise = task_of(submission.runs[0]), worksheets.anonymiser_for(talk, submission)
    task = Task(
        title=TITLE,
        task=anonymise(written.task),
        needed=tuple(map(anonymise, written.needed)),
        extraneous=tuple(map(anonymise, written.extraneous)),
        options=tuple(map(anonymise, written.options)),
        answer=anonymise(written.answer),
    )
    if task.errors or task.answer != written.answer:  # The task depends on the names.
        return None
    scenario = scenario_of(task, own_task_name(submission_id))
    arms = tuple(Arm.parse(scenario, wall) for wall in WALLS)
    options = [Item(option) for option in sorted(task.options)]
    rows = [[Column("The question", [Item(task.task)])], [Column("Options", options, "listed")]]
    return RoomTask(Lab(scenario.name, TITLE, (), scenario, arms, {}), [*paginate(rows), []])
