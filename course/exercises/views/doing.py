"""A learner's side of an exercise."""

from uuid import UUID

from django.contrib import messages
from django.contrib.auth.views import redirect_to_login
from django.core.exceptions import PermissionDenied
from django.http import Http404, HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.template.loader import render_to_string
from django.urls import reverse
from django.views.decorators.http import require_POST

from course.catalogue.access import activity_or_404
from course.classroom.access import SignedInRequest, learner, owner_only, signed_in
from course.classroom.models import STAFF, User
from course.errors import BadInputError
from course.exercises import grading, kinds, work
from course.exercises.models import Submission
from course.exercises.scoring import LEVELS
from course.exercises.sheet import Sheet, hold
from course.exercises.standing import own_standings
from course.fields import typed_number
from course.markup.lesson import Exercise, Lesson


@require_POST
def autosave(request: HttpRequest, exercise_id: str) -> HttpResponse:
    author = _author(request)
    if author is None:
        return JsonResponse({}, status=401)
    _, exercise = activity_or_404(request, Exercise, exercise_id)
    draft, accepted = work.save(author, exercise.id, _edit(request, exercise))
    if accepted:
        return JsonResponse({"revision": draft.revision})
    rivals = render_to_string("exercises/_rivals.html", {"sheet": Sheet(exercise, author)}, request)
    return JsonResponse({"rivals": rivals}, status=409)


@require_POST
def send(request: HttpRequest, exercise_id: str) -> HttpResponse:
    """The form's own buttons. The draft is saved first, whatever else happens."""
    lesson, exercise = activity_or_404(request, Exercise, exercise_id)
    author, edit, back = _author(request), _edit(request, exercise), address_of(lesson, exercise)
    if author is None:
        hold(request, request.POST.get("author", "")[:20], exercise.id, edit)
        messages.error(request, "Your sign-in has expired. Sign in again: your answers are kept.")
        return redirect_to_login(back)
    _, accepted = work.save(author, exercise.id, edit)
    if not accepted or "submit" not in request.POST:
        return redirect(back)
    try:
        if kinds.is_blank(edit.answers):
            raise BadInputError(f"The {exercise.kind} is empty. Fill in something, then submit.")
        work.submit(author, author.cohort, lesson, exercise)
    except BadInputError as error:
        messages.error(request, str(error))
        return redirect(back)
    return redirect(f"{back}-receipt")


@require_POST
@signed_in
def settle(request: SignedInRequest, exercise_id: str) -> HttpResponse:
    lesson, exercise = activity_or_404(request, Exercise, exercise_id)
    work.settle(request.user, exercise.id, request.POST.get("keep", ""))
    return redirect(address_of(lesson, exercise))


@signed_in
def submission(request: SignedInRequest, id: UUID) -> HttpResponse:
    """The receipt. Someone learning alone marks their own work here."""
    found, user = get_object_or_404(Submission, id=id), request.user
    is_staff = user.role_in(found.cohort) in STAFF if found.cohort else user.is_staff
    if found.owner != user and not is_staff:
        raise Http404
    standing = own_standings(found.owner, found.cohort, found.exercise_id)[found.exercise_id]
    marks_own = found.owner == user and found.cohort is None and found == standing.submission
    if request.method == "POST":
        if not marks_own:
            raise PermissionDenied
        grading.record(found, user, standing.prompt["rubric"], request.POST)
        return redirect(found)
    context = {
        "submission": found,
        "standing": standing,
        "is_late": standing.is_after_deadline(found.drafted_at or found.submitted_at),
        "marks_own": marks_own and found.prompt["kind"] not in kinds.SELF_MARKING,
        "criteria": list(zip(standing.prompt["rubric"], standing.levels, strict=True)),
        "levels": LEVELS,
    }
    return render(request, "exercises/submission.html", context)


@owner_only
def outside_any_class(request: SignedInRequest) -> HttpResponse:
    found = Submission.objects.filter(cohort=None).select_related("owner")
    latest = {(s.exercise_id, s.owner_id): s for s in found.order_by("exercise_id", "version")}
    return render(request, "exercises/submissions.html", {"submissions": list(latest.values())})


def address_of(lesson: Lesson, exercise: Exercise) -> str:
    return f"{reverse('lesson', args=[lesson.slug])}#{exercise.id}"


def _author(request: HttpRequest) -> User | None:
    """On a shared computer, a page left open must not write into the next person's account."""
    user = learner(request)
    return user if user and request.POST.get("author") == str(user.id) else None


def _edit(request: HttpRequest, exercise: Exercise) -> work.Edit:
    based_on = typed_number(request.POST.get("revision")) or 0
    writer = "".join(filter(str.isalnum, request.POST.get("writer", "")))[:40] or "unnamed"
    answers = kinds.read_answers(exercise, request.POST)
    return work.Edit(answers, based_on, writer)
