"""One reader's work on a lesson's exercises, as parts of the lesson's batch."""

from collections.abc import Iterable
from operator import attrgetter
from typing import Any

from django.db.models import Exists, OuterRef, Q, QuerySet

from course.classroom.models import Cohort
from course.classroom.reader import READER, reader_class, reader_work
from course.endpoint.models import AgentRun
from course.exercises.kinds import SELF_MARKING
from course.exercises.models import Assignment, Draft, Extension, Grade, KeyView, Submission
from course.exercises.student_status import ClassWork
from course.lab.listing import brief_runs
from course.lab.models import Run, SavedPolicy, Trial
from course.markup.lesson import Exercise
from course.site.batch import Rows

RECENT_TRIALS = 50


def work_queries(exercises: Iterable[Exercise]) -> list[QuerySet[Any]]:
    if not (ids := [exercise.id for exercise in exercises]):
        return []
    assignments = Assignment.objects.filter(exercise_id__in=ids, cohort=reader_class())
    submissions = reader_work(Submission.objects.filter(exercise_id__in=ids))
    # An answer can run to megabytes, so an older version's is read only if it marks itself.
    newer = submissions.filter(exercise_id=OuterRef("exercise_id"), version__gt=OuterRef("version"))
    is_read = Q(kind__in=SELF_MARKING) | ~Exists(newer)
    checks = submissions.filter(kind__in=SELF_MARKING).values("trial")
    return [
        assignments,
        Extension.objects.filter(student=READER, assignment__in=assignments),
        reader_work(Draft.objects.filter(exercise_id__in=ids)),
        submissions.filter(is_read),
        submissions.exclude(is_read).defer("prompt", "answers"),
        Grade.objects.filter(submission__in=submissions),
        KeyView.objects.filter(owner=READER, exercise_id__in=ids),
        reader_work(Trial.objects.all()).order_by("-created_at")[:RECENT_TRIALS],
        reader_work(AgentRun.objects.defer("last_call")).order_by("-called_at")[:RECENT_TRIALS],
        Trial.objects.filter(id__in=checks),
        brief_runs().filter(trial__in=checks),
        SavedPolicy.objects.filter(owner=READER),
    ]


def class_work(rows: Rows, cohort: Cohort | None) -> ClassWork:
    trials = {trial.id: trial for trial in rows[Trial]}
    submissions = sorted(rows[Submission], key=attrgetter("version"), reverse=True)
    for submission in submissions:
        if submission.kind in SELF_MARKING and submission.trial_id:
            submission.trial = trials[submission.trial_id]
            submission.runs = [run for run in rows[Run] if run.trial_id == submission.trial_id]
    grades = [grade for grade in rows[Grade] if grade.is_own == (cohort is None)]
    return ClassWork(rows[Assignment], rows[Extension], rows[Draft], submissions, grades)


def recent_trials(rows: Rows, cohort: Cohort | None) -> list[Trial]:
    own = (trial for trial in rows[Trial] if trial.cohort_id == (cohort.id if cohort else None))
    return sorted(own, key=attrgetter("created_at"), reverse=True)[:RECENT_TRIALS]
