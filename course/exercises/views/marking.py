"""One piece of work beside its rubric."""

from uuid import UUID

from django.contrib import messages
from django.http import Http404, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse

from course.classroom.access import ClassRequest, class_staff
from course.exercises import grading
from course.exercises.models import Grade, StockComment, Submission
from course.exercises.scoring import LEVELS, levels_for, rubric_score
from course.exercises.standing import Standing
from course.exercises.views.teaching import assignment_for, column_or_404


@class_staff
def grade(request: ClassRequest, id: UUID) -> HttpResponse:
    cohort, post = request.cohort, request.POST
    submission = get_object_or_404(Submission, id=id, cohort=cohort)
    column = column_or_404(request, submission.exercise_id)
    standing = next((s for s in column if s.member.user_id == submission.owner_id), None)
    if standing is None:
        raise Http404
    rubric = standing.prompt["rubric"]
    pile = grading.Pile.asked_for(request.GET, cohort, request.user, len(rubric))
    following = pile.after(column, standing)
    queue = reverse("queue", args=[cohort.slug, submission.exercise_id])
    onward = reverse("grade", args=[cohort.slug, following.id]) if following else queue
    onward += f"?{request.GET.urlencode()}" if request.GET else ""

    # A resubmission starts from the earlier grade. An overtaken page keeps what its grader typed.
    shown, overtaken = standing.grades.get(submission.id) or standing.last_grade, False
    if request.method == "POST":
        try:
            made = grading.record(submission, request.user, rubric, post)
        except grading.OvertakenError:
            marks = grading.marks_from(post, rubric, shown)
            shown = Grade(marks=marks, comment=post.get("comment", ""), flagged="flagged" in post)
            overtaken = True
        else:
            if "stock" in post and made.comment.strip():
                stock = assignment_for(request, submission.exercise_id).comments
                stock.get_or_create(text=made.comment.strip())
            if following is None:
                messages.success(request, "That was the last one waiting.")
            return redirect(onward)

    criteria = list(zip(rubric, levels_for(rubric, shown.marks if shown else {}), strict=True))
    context = {
        "submission": submission,
        "standing": standing,
        "shown": shown,
        "overtaken": overtaken,
        "criteria": criteria if pile.criterion is None else [criteria[pile.criterion]],
        "levels": LEVELS,
        "waiting": len(pile.waiting(column)),
        "onward": onward,
        "stock": StockComment.objects.filter(assignment=standing.assignment.id),
        **_history(standing, submission),
    }
    return render(request, "exercises/grade.html", context, status=409 if overtaken else 200)


def _history(standing: Standing, submission: Submission) -> dict[str, object]:
    grades = Grade.objects.filter(submission__in=standing.versions, is_own=False)
    history = list(grades.select_related("grader", "submission").reverse())
    earlier = next(
        (g.submission for g in history if g.submission.version < submission.version), None
    )
    return {
        "history": [(made, rubric_score(standing.prompt, made.marks)) for made in history],
        "latest": next((made for made in history if made.submission == submission), None),
        "changes": grading.changes(earlier, submission) if earlier else None,
    }
