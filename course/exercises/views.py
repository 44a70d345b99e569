from uuid import UUID

from django.contrib import messages
from django.contrib.auth.views import redirect_to_login
from django.http import Http404, HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.template.loader import render_to_string
from django.urls import reverse
from django.views.decorators.http import require_POST

from course.catalogue.shelf import activity_or_404
from course.classroom.access import SignedInRequest, learner, signed_in, staff_only
from course.classroom.models import User
from course.exercises import work
from course.exercises.models import Submission
from course.exercises.sheet import Sheet, hold
from course.exercises.worksheet import Answers
from course.markup.lesson import Lesson, Worksheet


@require_POST
def autosave(request: HttpRequest, exercise_id: str) -> HttpResponse:
    _, worksheet = activity_or_404(Worksheet, exercise_id)
    author = _author(request)
    if author is None:
        return JsonResponse({}, status=401)
    draft, accepted = work.save(author, worksheet.id, _edit(request))
    if accepted:
        return JsonResponse({"revision": draft.revision})
    rivals = render_to_string(
        "exercises/_rivals.html", {"sheet": Sheet(worksheet, author)}, request
    )
    return JsonResponse({"rivals": rivals}, status=409)


@require_POST
def send(request: HttpRequest, exercise_id: str) -> HttpResponse:
    """The form's own buttons. The draft is saved first, whatever else happens."""
    lesson, worksheet = activity_or_404(Worksheet, exercise_id)
    author, edit, back = _author(request), _edit(request), _address(lesson, worksheet)
    if author is None:
        hold(request, request.POST.get("author", "")[:20], worksheet.id, edit)
        messages.error(request, "Your sign-in has expired. Sign in again: your answers are kept.")
        return redirect_to_login(back)
    _, accepted = work.save(author, worksheet.id, edit)
    if accepted and "submit" in request.POST:
        if not edit.answers.is_blank:
            work.submit(author, lesson, worksheet)
            return redirect(f"{back}-receipt")
        messages.error(request, "The worksheet is empty. Fill in something, then submit.")
    return redirect(back)


@require_POST
@signed_in
def settle(request: SignedInRequest, exercise_id: str) -> HttpResponse:
    lesson, worksheet = activity_or_404(Worksheet, exercise_id)
    work.settle(request.user, worksheet.id, request.POST.get("keep", ""))
    return redirect(_address(lesson, worksheet))


@staff_only
def submissions(request: SignedInRequest) -> HttpResponse:
    latest: dict[tuple[str, int], Submission] = {}
    for found in Submission.objects.select_related("owner").order_by(
        "exercise_id", "-submitted_at"
    ):
        latest.setdefault((found.exercise_id, found.owner_id), found)
    return render(request, "exercises/submissions.html", {"submissions": list(latest.values())})


@signed_in
def submission(request: SignedInRequest, id: UUID) -> HttpResponse:
    found = get_object_or_404(Submission, id=id)
    if found.owner != request.user and not request.user.is_staff:
        raise Http404
    versions = Submission.objects.filter(owner=found.owner, exercise_id=found.exercise_id)
    return render(request, "exercises/submission.html", {"submission": found, "versions": versions})


def _author(request: HttpRequest) -> User | None:
    """On a shared computer, a page left open must not write into the next person's account."""
    user = learner(request)
    return user if user and request.POST.get("author") == str(user.id) else None


def _edit(request: HttpRequest) -> work.Edit:
    based_on = request.POST.get("revision", "")[:9]
    writer = "".join(filter(str.isalnum, request.POST.get("writer", "")))[:40] or "unnamed"
    answers = Answers.from_post(request.POST)
    return work.Edit(answers, int(based_on) if based_on.isdecimal() else 0, writer)


def _address(lesson: Lesson, worksheet: Worksheet) -> str:
    return f"{reverse('lesson', args=[lesson.slug])}#{worksheet.id}"
