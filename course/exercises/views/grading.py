"""One piece of work beside its rubric."""

from itertools import chain, repeat
from uuid import UUID

from django.contrib import messages
from django.http import Http404, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse

from course.classroom.access import ClassRequest, class_staff
from course.exercises import grading
from course.exercises.forms import GradeForm
from course.exercises.models import Grade, StockComment, Submission
from course.exercises.scoring import LEVELS, levels_for, rubric_score
from course.exercises.status import ExerciseStatus
from course.exercises.views.staff import column_or_404, saved_assignment
from course.lib.wording import counted

STOCK_KEYS = "3456789"
"""The keys that insert stock comments: the digits that no level of a criterion uses."""


@class_staff
def grade(request: ClassRequest, id: UUID) -> HttpResponse:
    cohort = request.cohort
    submission = get_object_or_404(Submission, id=id, cohort=cohort)
    column = column_or_404(request, submission.exercise_id)
    status = next((s for s in column.statuses if s.member.user_id == submission.owner_id), None)
    if status is None:
        raise Http404
    rubric = status.prompt["rubric"]
    grading_queue = grading.GradingQueue.asked_for(request.GET, cohort, request.user, len(rubric))
    following = grading_queue.after(column.statuses, status)
    queue = reverse("queue", args=[cohort.slug, submission.exercise_id])
    next_url = reverse("grade", args=[cohort.slug, following.id]) if following else queue
    next_url += f"?{request.GET.urlencode()}" if request.GET else ""

    # A resubmission starts from the earlier grade. A stale page keeps what its grader typed.
    shown, is_stale = status.grades.get(submission.id) or status.last_grade, False
    if request.method == "POST":
        form = GradeForm(rubric, request.POST)
        try:
            made = grading.record(submission, request.user, form)
        except grading.StaleGradeError:
            shown, is_stale = form.grade(before=shown), True
        else:
            if form.cleaned_data["stock"] and made.comment.strip():
                saved_assignment(request, column).comments.get_or_create(text=made.comment.strip())
            if following is None:
                messages.success(request, _remaining_message(request, column.id))
            return redirect(next_url)

    criteria = list(zip(rubric, levels_for(rubric, shown.marks if shown else {}), strict=True))
    if grading_queue.criterion is not None:
        criteria = [criteria[grading_queue.criterion]]
    stock = StockComment.objects.filter(assignment=status.assignment.id)
    context = {
        "submission": submission,
        "status": status,
        "shown": shown,
        "is_stale": is_stale,
        "criteria": criteria,
        "levels": LEVELS,
        "waiting": len(grading_queue.waiting(column.statuses)),
        "next_url": next_url,
        "stock": list(zip(stock, chain(STOCK_KEYS, repeat("")), strict=False)),
        **_history(status, submission),
    }
    return render(request, "exercises/grade.html", context, status=409 if is_stale else 200)


def _remaining_message(request: ClassRequest, exercise_id: str) -> str:
    """A grader's own queue can be empty while other work, or other criteria, still wait."""
    waiting = sum(s.awaits_grading for s in column_or_404(request, exercise_id).statuses)
    if waiting:
        return f"Saved. The class still has {counted(waiting, 'submission')} to grade in full."
    return "That was the last one waiting."


def _history(status: ExerciseStatus, submission: Submission) -> dict[str, object]:
    grades = Grade.objects.filter(submission__in=status.versions, is_own=False)
    history = list(
        grades.select_related("grader", "submission").defer("submission__answers").reverse()
    )
    earlier = next(
        (g.submission for g in history if g.submission.version < submission.version), None
    )
    return {
        "history": [(made, rubric_score(status.prompt, made.marks)) for made in history],
        "latest": next((made for made in history if made.submission == submission), None),
        "changes": grading.changes(earlier, submission) if earlier else None,
    }
