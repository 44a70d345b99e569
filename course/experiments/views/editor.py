"""The task editor."""

from uuid import UUID

from django.contrib import messages
from django.contrib.auth.views import redirect_to_login
from django.http import Http404, HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.template.loader import render_to_string
from django.urls import reverse
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

from course.agent import loop
from course.classroom.access import SignedInRequest, learner, signed_in
from course.classroom.models import User
from course.exercises import held_edits, work
from course.exercises.forms import SheetForm
from course.exercises.sheet import new_writer
from course.experiments import tasks
from course.experiments.answers import TaskAnswers
from course.experiments.forms import TaskForm
from course.experiments.models import SavedTask
from course.experiments.preview import MOST_SEEDS, Preview
from course.experiments.two_by_two import TwoByTwo
from course.experiments.views.results import task_download
from course.lab import model_download, runs
from course.lab.models import Trial
from course.lib.errors import BadInputError
from course.site.code_views import runs_code
from course.site.form_fields import cleaned

RESULTS_LISTED = 5
ESTIMATE_MARGIN = 1.25
"""How far a last edit may raise the tokens above the estimate that the learner saw."""
IN_CONFLICT = "This was changed in another tab. Choose a version at the top, then try again."


@runs_code
@never_cache
def edit(request: HttpRequest, id: UUID) -> HttpResponse:
    return _press(request, id) if request.method == "POST" else _show(request, id=id)


@require_POST
def autosave(request: HttpRequest, id: UUID) -> HttpResponse:
    if (author := _author(request)) is None:
        return JsonResponse({}, status=401)
    if (saved := SavedTask.owned_by(author).filter(id=id).first()) is None:
        return JsonResponse({"problem": "this task has been deleted."}, status=404)
    try:
        if tasks.save(saved, _edit(request)):
            return JsonResponse({"revision": saved.draft.revision})
    except BadInputError as error:
        return JsonResponse({"problem": str(error)}, status=422)
    rivals = render_to_string("experiments/_rivals.html", {"saved": saved}, request)
    return JsonResponse({"rivals": rivals}, status=409)


@runs_code
@signed_in
def preview(request: SignedInRequest, id: UUID) -> HttpResponse:
    saved = _own_task(request, id)
    context = {"preview": Preview(request.user, saved.name, saved.answers)}
    return render(request, "experiments/_refresh.html", context)


@require_POST
@signed_in
def settle(request: SignedInRequest, id: UUID) -> HttpResponse:
    saved = _own_task(request, id)
    keep = cleaned(SheetForm(request.POST))["keep"]
    work.settle(request.user, saved.draft.cohort, saved.name, keep)
    return redirect(saved)


@signed_in
def download(request: SignedInRequest, id: UUID) -> HttpResponse:
    return task_download(_own_task(request, id).answers.task)


@require_POST
@signed_in
def delete(request: SignedInRequest, id: UUID) -> HttpResponse:
    tasks.delete(_own_task(request, id))
    messages.success(request, "The task was deleted.")
    return redirect("lab")


@signed_in
def _show(request: SignedInRequest, id: UUID) -> HttpResponse:
    saved = _own_task(request, id)
    if held_edits.restore_held(request, request.user, saved.name):
        messages.success(request, "You were signed out. What you wrote is here again.")
        saved = _own_task(request, id)
    return _page(request, request.user, saved, saved.answers, saved.draft.revision)


def _press(request: HttpRequest, id: UUID) -> HttpResponse:
    """Handle the editor's buttons. The task is saved first, whatever else happens."""
    form, edit, author = TaskForm(request.POST), _edit(request), _author(request)
    saved = SavedTask.objects.filter(id=id).select_related("draft").first()
    if saved is None:
        return _hand_back(request, edit, status=404)
    if author is None:
        return _hold_until_signed_in(request, saved, edit)
    if saved.draft.owner != author:
        raise Http404
    try:
        accepted = tasks.save(saved, edit)
    except BadInputError as error:
        return _page(request, author, saved, form.answers(), edit.based_on, f"Not saved. {error}")
    if not accepted:
        messages.warning(request, IN_CONFLICT)
        return redirect(saved)
    pressed = cleaned(form)
    if pressed["download"]:
        return task_download(saved.answers.task)
    if not pressed["run"]:
        return redirect(f"{saved.get_absolute_url()}#{pressed['back_to']}")
    try:
        return redirect(_launch(author, saved, pressed["estimated"]))
    except BadInputError as error:
        messages.warning(request, f"Not run. {error}")
        return redirect(f"{saved.get_absolute_url()}#run")


def _launch(author: User, saved: SavedTask, estimated: int) -> Trial:
    plan = Preview(author, saved.name, saved.answers).plan
    if plan.estimate is None:
        raise BadInputError(plan.obstacle)
    if (plan.estimate.tokens_read or 0) > estimated * ESTIMATE_MARGIN:
        raise BadInputError("Your last changes made a new estimate. Read it, then press Run.")
    return runs.launch(author, [loop.start(setup) for setup in plan.setups], lab_id=saved.name)


def _page(
    request: HttpRequest,
    user: User,
    saved: SavedTask,
    answers: TaskAnswers,
    revision: int,
    refusal: str = "",
) -> HttpResponse:
    context = {
        "saved": saved,
        "answers": answers,
        "revision": revision,
        "writer": new_writer(),
        "refusal": refusal,
        "preview": Preview(user, saved.name, answers),
        "results": [TwoByTwo(trial) for trial in saved.experiments[:RESULTS_LISTED]],
        "absent": model_download.missing_model(user),
        "most_seeds": MOST_SEEDS,
    }
    return render(request, "experiments/editor.html", context, status=422 if refusal else 200)


def _own_task(request: SignedInRequest, id: UUID) -> SavedTask:
    return get_object_or_404(SavedTask.owned_by(request.user), id=id)


def _author(request: HttpRequest) -> User | None:
    """The signed-in user, if the form is theirs. On a shared computer, it may not be."""
    user = learner(request)
    return user if user and cleaned(SheetForm(request.POST))["author"] == user.id else None


def _edit(request: HttpRequest) -> work.Edit:
    page, answers = cleaned(SheetForm(request.POST)), TaskForm(request.POST).answers()
    return work.Edit(answers.to_json(), page["revision"], page["writer"], page["continues"][:40])


def _hold_until_signed_in(request: HttpRequest, saved: SavedTask, edit: work.Edit) -> HttpResponse:
    draft, response = saved.draft, redirect_to_login(reverse("task", args=[saved.id]))
    is_owners = cleaned(SheetForm(request.POST))["author"] == draft.owner_id
    if is_owners and held_edits.hold(
        request, response, draft.owner, draft.cohort, saved.name, edit
    ):
        messages.error(request, "Not saved yet: you are signed out. Sign in; your words are kept.")
        return response
    return _hand_back(request, edit, status=403)


def _hand_back(request: HttpRequest, edit: work.Edit, status: int) -> HttpResponse:
    """Show words that cannot be kept here, so that their author can copy them."""
    context = {"answers": edit.answers, "is_deleted": status == 404}
    return render(request, "experiments/not_saved.html", context, status=status)
