"""Creating, saving and deleting a person's own tasks."""

import json
from dataclasses import replace
from uuid import uuid4

from django.db import transaction

from course.agent.scenario import Scenario
from course.classroom import quota
from course.classroom.models import User
from course.exercises import work
from course.exercises.kinds.worksheet import Answers
from course.exercises.models import Draft, HeldEdit
from course.experiments import worksheet
from course.experiments.answers import TaskAnswers
from course.experiments.models import SavedTask
from course.lab import runs
from course.lab.models import Trial, own_task_name
from course.lib.errors import BadInputError
from course.scenarios.tasks.scenario import scenario_of

MOST_TASKS = 50
WORKSHEET_WRITER = "worksheet"


@transaction.atomic
def create(owner: User, answers: TaskAnswers, worksheet_id: str = "") -> SavedTask:
    """Asking twice for the same task, as with a double click, returns the first."""
    User.objects.select_for_update().get(id=owner.id)  # A second click waits for the first.
    answers = replace(answers, tool=answers.tool or worksheet.starter_for(Answers()))
    own = SavedTask.owned_by(owner)
    newest = own.filter(worksheet_id=worksheet_id, draft__cohort=owner.cohort).first()
    if newest and (worksheet_id or newest.answers == answers):
        return newest
    if own.count() >= MOST_TASKS:
        raise BadInputError(f"You may keep {MOST_TASKS} tasks. Delete one, then try again.")
    quota.check(owner, len(json.dumps(answers.to_json())))
    id = uuid4()
    draft = Draft.objects.create(
        owner=owner,
        cohort=owner.cohort,
        exercise_id=own_task_name(id),
        answers=answers.to_json(),
        revision=1,
    )
    return SavedTask.objects.create(id=id, draft=draft, worksheet_id=worksheet_id)


@transaction.atomic
def from_worksheet(owner: User, worksheet_id: str, sheet: Answers) -> SavedTask:
    """A worksheet has one task in each class, which gains whatever is new on the worksheet."""
    saved = create(owner, TaskAnswers(), worksheet_id)
    answers = worksheet.merged(saved.answers, sheet, Answers.from_json(saved.worksheet))
    save(saved, work.Edit(answers.to_json(), saved.draft.revision, WORKSHEET_WRITER))
    saved.worksheet = sheet.to_json()
    saved.save(update_fields=["worksheet"])
    return saved


def save(saved: SavedTask, edit: work.Edit) -> bool:
    """Return whether the edit is now the task. If not, it is kept as a rival version."""
    draft = saved.draft
    if (growth := len(json.dumps(edit.answers)) - len(json.dumps(draft.answers))) > 0:
        quota.check(draft.owner, growth)
    saved.draft, accepted = work.save(draft.owner, draft.cohort, saved.name, edit)
    saved.answers = TaskAnswers.from_json(saved.draft.answers)
    return accepted


@transaction.atomic
def delete(saved: SavedTask) -> None:
    """Delete a task and its runs. A result that was handed in stays with its submission."""
    runs.delete(Trial.objects.filter(own_task=saved.name, withheld=True))
    HeldEdit.objects.filter(exercise_id=saved.name).delete()
    saved.draft.delete()


def own_tasks(user: User) -> list[SavedTask]:
    return list(SavedTask.owned_by(user))


def own_scenario(user: User, name: str) -> Scenario | None:
    """The person's task of that name, if it is complete."""
    saved = SavedTask.owned_by(user).filter(draft__exercise_id=name).first()
    if saved is None or saved.answers.task.errors:
        return None
    return scenario_of(saved.answers.task, name)
