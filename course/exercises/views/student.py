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
from course.classroom.models import STAFF, Cohort, User
from course.exercises import grading, held_edits, work
from course.exercises.code_report import Report
from course.exercises.forms import GradeForm, SheetForm
from course.exercises.kinds import KINDS, as_lines, is_blank
from course.exercises.models import Submission
from course.exercises.scoring import LEVELS
from course.exercises.sheet import Sheet, has_unsubmitted_changes, refuse
from course.exercises.student_status import own_statuses
from course.lib.errors import BadInputError
from course.markup.lesson import Exercise, Lesson
from course.site.code_views import runs_code
from course.site.form_fields import cleaned, first_error

IN_CONFLICT = "This was changed in another tab. Choose a version above, then submit."
SIGNED_OUT = "You are signed out. Sign in again in another tab, then run the tests."


@require_POST
def autosave(request: HttpRequest, exercise_id: str) -> HttpResponse:
    form = SheetForm(request.POST)
    if (author := _author(request, form)) is None:
        return JsonResponse({}, status=401)
    _, exercise = activity_or_404(request, Exercise, exercise_id)
    cohort = form.cohort_of(author)
    try:
        draft, accepted = work.save(
            author, cohort, exercise.id, _edit(request, form, exercise, cohort)
        )
    except BadInputError as error:
        return JsonResponse({"problem": str(error)}, status=422)
    if accepted:
        own = Submission.objects.filter(owner=author, cohort=cohort, exercise_id=exercise.id)
        changes = (
            {"changed": has_unsubmitted_changes(draft, newest)} if (newest := own.first()) else {}
        )
        return JsonResponse({"revision": draft.revision, **changes})
    context = {"sheet": Sheet.of(exercise, author, cohort)}
    return JsonResponse(
        {"rivals": render_to_string("exercises/_rivals.html", context, request)}, status=409
    )


@runs_code
@require_POST
def send(request: HttpRequest, exercise_id: str) -> HttpResponse:
    """Handle the Save and Submit buttons. The draft is saved first, whatever else happens."""
    lesson, exercise = activity_or_404(request, Exercise, exercise_id)
    form, back = SheetForm(request.POST), address_of(lesson, exercise)
    if (author := _author(request, form)) is None:
        return _hold_until_signed_in(request, form, exercise, back)
    cohort = form.cohort_of(author)
    edit = _edit(request, form, exercise, cohort)
    _, accepted = work.save(author, cohort, exercise.id, edit)
    if not cleaned(form)["submit"]:
        return redirect(back)
    try:
        if not accepted:
            raise BadInputError(IN_CONFLICT)
        if is_blank(edit.answers):
            raise BadInputError(f"The {exercise.kind} is empty. Fill in something, then submit.")
        submission = work.submit(author, cohort, lesson, exercise)
    except BadInputError as error:
        refuse(request, exercise, str(error))
        return redirect(f"{back}-submit")
    # The lesson now shows another class's sheet, so the receipt is shown by itself.
    return redirect(f"{back}-receipt" if cohort == author.cohort else submission)


@runs_code
@require_POST
def run_tests(request: HttpRequest, exercise_id: str) -> HttpResponse:
    """Run a code exercise's visible tests. Without JavaScript, this also saves the draft."""
    lesson, exercise = activity_or_404(request, Exercise, exercise_id)
    if exercise.assessment is None:
        raise Http404
    form, back = SheetForm(request.POST), address_of(lesson, exercise)
    is_in_page = "HX-Request" in request.headers
    if (author := _author(request, form)) is None:
        if is_in_page:
            return HttpResponse(SIGNED_OUT, content_type="text/plain", status=401)
        return _hold_until_signed_in(request, form, exercise, back)
    cohort = form.cohort_of(author)
    edit = _edit(request, form, exercise, cohort)
    # With JavaScript only autosave writes, so that an older text cannot overtake a newer one.
    is_saved = not is_in_page and work.save(author, cohort, exercise.id, edit)[1]
    report = Report.of(edit.answers["code"], exercise.assessment)
    if is_in_page:
        return render(request, "exercises/kinds/code/_report.html", {"report": report})
    context = {"lesson": lesson, "exercise": exercise, "back": back, "is_saved": is_saved}
    return render(request, "exercises/test_results.html", {"report": report, **context})


@require_POST
@signed_in
def settle(request: SignedInRequest, exercise_id: str) -> HttpResponse:
    lesson, exercise = activity_or_404(request, Exercise, exercise_id)
    form = SheetForm(request.POST)
    work.settle(request.user, form.cohort_of(request.user), exercise.id, cleaned(form)["keep"])
    return redirect(address_of(lesson, exercise))


@signed_in
def submission(request: SignedInRequest, id: UUID) -> HttpResponse:
    """Show a submission and its receipt. Someone in no class marks their own work here."""
    found, user = get_object_or_404(Submission, id=id), request.user
    is_staff = user.role_in(found.cohort) in STAFF if found.cohort else user.is_staff
    if found.owner != user and not is_staff:
        raise Http404
    status = own_statuses(found.owner, found.cohort, found.exercise_id)[found.exercise_id]
    is_own_newest = found.owner == user and found == status.submission
    marks_own = is_own_newest and found.cohort is None and not KINDS[found.kind].marks_itself
    if request.method == "POST":
        if not marks_own:
            raise PermissionDenied
        grading.record(found, user, GradeForm(status.prompt["rubric"], request.POST))
        return redirect(found)
    if is_own_newest:
        status.record_key_view()
    context = {
        "submission": found,
        "status": status,
        "is_late": status.was_late(found),
        "marks_own": marks_own,
        "criteria": list(zip(status.prompt["rubric"], status.levels, strict=True)),
        "levels": LEVELS,
    }
    return render(request, "exercises/submission.html", context)


@owner_only
def outside_any_class(request: SignedInRequest) -> HttpResponse:
    found = Submission.objects.filter(cohort=None).select_related("owner").defer("answers")
    latest = {(s.exercise_id, s.owner_id): s for s in found.order_by("exercise_id", "version")}
    return render(request, "exercises/submissions.html", {"submissions": list(latest.values())})


def address_of(lesson: Lesson, exercise: Exercise) -> str:
    return f"{reverse('lesson', args=[lesson.slug])}#{exercise.id}"


def _author(request: HttpRequest, form: SheetForm) -> User | None:
    """The signed-in user, if the form is theirs. On a shared computer, it may not be."""
    user = learner(request)
    return user if user and cleaned(form)["author"] == user.id else None


def _edit(
    request: HttpRequest, form: SheetForm, exercise: Exercise, cohort: Cohort | None
) -> work.Edit:
    answer = KINDS[exercise.kind].form(
        exercise, work.assignment_of(cohort, exercise.id), request.POST
    )
    if not answer.is_valid():
        raise BadInputError(first_error(answer.errors))
    page = cleaned(form)
    return work.Edit(answer.answers(), page["revision"], page["writer"], page["continues"][:40])


def _hold_until_signed_in(
    request: HttpRequest, form: SheetForm, exercise: Exercise, back: str
) -> HttpResponse:
    author = User.objects.filter(id=cleaned(form)["author"]).first()
    cohort = form.cohort_of(author) if author else None
    edit, response = _edit(request, form, exercise, cohort), redirect_to_login(back)
    if author and held_edits.hold(request, response, author, cohort, exercise.id, edit):
        messages.error(
            request, "Not handed in: you are signed out. Sign in; your answers are kept."
        )
        return response
    # They cannot be kept here, so they are handed back. A sort's lines could give its world away.
    words = [] if exercise.kind == "sort" else ["\n".join(as_lines(edit.answers))]
    return render(request, "home/stale_form.html", {"words": words}, status=403)
