"""Starting a task: from a worksheet, an example, a task file or nothing."""

from pathlib import PurePath

from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST

from course.catalogue.access import activity_or_404
from course.classroom.access import SignedInRequest, learner, signed_in
from course.exercises import work
from course.exercises.forms import SheetForm
from course.exercises.kinds.worksheet import Answers, Worksheet, WorksheetForm
from course.exercises.views import student
from course.experiments import tasks
from course.experiments.answers import TaskAnswers
from course.experiments.forms import NewTaskForm
from course.lib.errors import BadInputError, unknown
from course.lib.textfiles import decode
from course.markup.lesson import Exercise
from course.scenarios.tasks import file as task_file
from course.scenarios.tasks.examples import examples
from course.scenarios.tasks.task import Task
from course.site.form_fields import cleaned

LARGEST_FILE = 200_000


@require_POST
def from_worksheet(request: HttpRequest, exercise_id: str) -> HttpResponse:
    """Handle "Test this". The worksheet is saved first, just as by its own Save button."""
    _, exercise = activity_or_404(request, Exercise, exercise_id)
    if exercise.kind != Worksheet.name:
        raise Http404
    back, user = student.send(request, exercise_id), learner(request)
    sheet = WorksheetForm(exercise, work.assignment_of(None, exercise.id), request.POST)
    if user is None or cleaned(SheetForm(request.POST))["author"] != user.id:
        return back
    try:
        if sheet.is_valid():
            answers = Answers.from_json(sheet.answers())
            return redirect(tasks.from_worksheet(user, exercise.id, answers))
    except BadInputError as error:
        messages.error(request, f"Your worksheet is saved, but not its task. {error}")
    return back


@signed_in
def new(request: SignedInRequest) -> HttpResponse:
    context: dict[str, object] = {"examples": examples()}
    if request.method != "POST":
        return render(request, "experiments/new.html", context)
    form = NewTaskForm(request.POST, request.FILES)
    try:
        return redirect(tasks.create(request.user, TaskAnswers.from_task(_chosen_task(form))))
    except BadInputError as error:
        context |= {"error": error, "text": cleaned(form)["text"]}
        return render(request, "experiments/new.html", context, status=422)


def _chosen_task(form: NewTaskForm) -> Task:
    given = cleaned(form)
    if name := given["example"]:
        if name not in examples():
            raise BadInputError(unknown("example", name[:60], examples()))
        return examples()[name]
    if not given["upload"]:
        return Task()
    if not (content := form.content(LARGEST_FILE)).strip():
        raise BadInputError("Choose a task file, or paste its text.")
    if len(content) > LARGEST_FILE:
        raise BadInputError(f"A task file can have {LARGEST_FILE // 1000} KB at most.")
    read = task_file.parse(decode(content), PurePath(getattr(given["file"], "name", "")).stem)
    if read.unreadable:
        raise BadInputError(f"Line {read.unreadable[0].line}: {read.unreadable[0].message}")
    return read.task
