"""Saving and submitting. No path through here discards a learner's words unasked."""

import json
from dataclasses import dataclass

from django.db import transaction
from django.db.models import Max

from course.classroom import quota
from course.classroom.models import Cohort, User
from course.endpoint.models import AgentRun
from course.exercises.kinds import KINDS, is_blank
from course.exercises.kinds.base import evidence_among
from course.exercises.models import Assignment, Draft, Submission
from course.exercises.prompts import prompt_of
from course.exercises.student_status import own_statuses
from course.lab.models import Trial
from course.lib.errors import BadInputError
from course.markup.lesson import Exercise, Lesson
from course.wall.wire import Json

MOST_RIVALS = 5
ATTACHER = "evidence"
"""The writer of a draft whose evidence was attached from another page."""


@dataclass(frozen=True)
class Edit:
    answers: Json
    based_on: int
    """The draft's revision when the page last heard from the server."""
    writer: str
    continues: str = ""
    """The writer of an earlier page, whose unsent words this page has taken over."""


def assignment_of(cohort: Cohort | None, exercise_id: str) -> Assignment:
    """The class's assignment, or an unsaved one if there is no class or it has decided nothing."""
    decided = Assignment.objects.filter(cohort=cohort, exercise_id=exercise_id)
    unsaved = Assignment(cohort_id=cohort.id if cohort else None, exercise_id=exercise_id)
    return (decided.first() if cohort else None) or unsaved


def _locked_draft(owner: User, cohort: Cohort | None, exercise_id: str) -> Draft:
    drafts = Draft.objects.select_for_update()
    return drafts.get_or_create(owner=owner, cohort=cohort, exercise_id=exercise_id)[0]


@transaction.atomic
def save(owner: User, cohort: Cohort | None, exercise_id: str, edit: Edit) -> tuple[Draft, bool]:
    """Return the draft, and whether the edit is now its text. If not, it is kept as a rival.

    A rival is a conflicting version, sent by a page that had not seen the latest save.
    """
    draft = _locked_draft(owner, cohort, exercise_id)
    # A page whose last save went through unacknowledged is behind only itself.
    is_its_own = draft.writer and draft.writer in (edit.writer, edit.continues)
    is_current = bool(edit.based_on == draft.revision or is_its_own or not draft.revision)
    is_news = edit.answers != draft.answers
    for writer in (edit.writer, edit.continues):
        draft.rivals.pop(writer, None)
    if is_news and not is_current and edit.answers not in draft.rivals.values():
        if len(draft.rivals) >= MOST_RIVALS:
            raise BadInputError(
                f"This already has {MOST_RIVALS} other versions. Reload the page, and choose one."
            )
        draft.rivals[edit.writer] = edit.answers
    if is_news and is_current:
        draft.answers, draft.writer, draft.revision = edit.answers, edit.writer, draft.revision + 1
        draft.save()
    else:
        draft.save(update_fields=["rivals"])  # The text's time stands: a deadline may depend on it.
    return draft, is_current or not is_news


@transaction.atomic
def attach(evidence: Trial | AgentRun, exercise: Exercise) -> None:
    """Make a trial or a run the evidence on its owner's draft, in the class that it was run in."""
    draft = _locked_draft(evidence.owner, evidence.cohort, exercise.id)
    answers = draft.answers | {"evidence": str(evidence.id)}
    save(evidence.owner, evidence.cohort, exercise.id, Edit(answers, draft.revision, ATTACHER))


@transaction.atomic
def settle(owner: User, cohort: Cohort | None, exercise_id: str, keep: str) -> None:
    """Keep the rival version of that writer, or with no writer the saved one."""
    draft = _locked_draft(owner, cohort, exercise_id)
    if keep in draft.rivals:
        draft.answers, draft.writer, draft.revision = draft.rivals[keep], "", draft.revision + 1
    draft.rivals = {}
    draft.save()


def submit(
    owner: User,
    cohort: Cohort | None,
    lesson: Lesson,
    exercise: Exercise,
    *,
    collected: bool = False,
) -> Submission:
    """Hand in the draft. The same answers twice, as from a double click, make one version.

    The kind's check may run a learner's code, so call this outside any transaction.
    """
    kind, prompt = KINDS[exercise.kind], prompt_of(lesson, exercise)
    draft, _ = Draft.objects.get_or_create(owner=owner, cohort=cohort, exercise_id=exercise.id)
    answers = kind.as_submitted(owner, draft.answers)
    submission = Submission(
        owner=owner,
        cohort=cohort,
        exercise_id=exercise.id,
        version=_next_version(owner, exercise),
        kind=exercise.kind,
        prompt=prompt,
        answers=answers,
        is_blank=is_blank(answers),
        drafted_at=draft.saved_at if collected else None,
    )
    submission.result = kind.check(exercise, submission)
    return _store(submission, exercise)


@transaction.atomic
def _store(submission: Submission, exercise: Exercise) -> Submission:
    owner, cohort, prompt = submission.owner, submission.cohort, submission.prompt
    _locked_draft(owner, cohort, exercise.id)
    if cohort:  # From the first submission on, the class has its own copy of how it is scored.
        assignment, _ = Assignment.objects.get_or_create(cohort=cohort, exercise_id=exercise.id)
        Assignment.objects.filter(id=assignment.id, prompt=None).update(prompt=prompt)
    status = own_statuses(owner, cohort, exercise.id)[exercise.id]
    if status.submission and status.submission.answers == submission.answers:
        if status.check_error:  # Submitting again is how a learner retries a check that broke.
            status.submission.result = submission.result
            status.submission.save(update_fields=["result"])
        return status.submission

    kind = KINDS[exercise.kind]
    prompt["key"] |= kind.key(exercise, status.assignment)
    submission.version = _next_version(owner, exercise)  # Another tab may have taken the number.
    submission.is_practice = status.has_seen_the_key
    submission.size = len(json.dumps([prompt, submission.answers, submission.result]))
    quota.check(owner, submission.size)
    submission.trial = kind.trial_for(exercise, submission)
    submission.agent_run = evidence_among(AgentRun.objects.filter(cohort=cohort), submission)
    if submission.agent_run:
        submission.agent_run.hand_in()
    submission.save(force_insert=True)
    return submission


def _next_version(owner: User, exercise: Exercise) -> int:
    earlier = Submission.objects.filter(owner=owner, exercise_id=exercise.id)
    return int(earlier.aggregate(last=Max("version", default=0))["last"]) + 1
