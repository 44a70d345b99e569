from django.contrib import messages
from django.core.exceptions import PermissionDenied
from django.core.paginator import Paginator
from django.http import Http404, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.http import url_has_allowed_host_and_scheme
from django.views.decorators.http import require_POST

from course.catalogue.access import lessons_open_to
from course.classroom.access import ClassRequest, SignedInRequest, class_staff, staff_only
from course.classroom.models import STAFF
from course.cognition import files, sources, tasks
from course.cognition.forms import NoteForm, ObjectiveForm
from course.cognition.models import Cycle, Mark, Notebook, Sample, Task, Thought, Trigger, Type
from course.cognition.thinker import reasoning_model
from course.jobs.queue import live_workers
from course.lib.fields import parse_int

THOUGHTS_PER_PAGE, CYCLES_LISTED, SAMPLES_LISTED = 24, 8, 48


@class_staff
def thoughts(request: ClassRequest) -> HttpResponse:
    chain, wanted = Thought.shown_to(request.cohort).order_by("-id"), request.GET.get("type", "")
    listed = chain.filter(type=wanted) if wanted in Type.values else chain
    cycles = Cycle.objects.filter(cohort=request.cohort).prefetch_related("looks")
    context = {
        "page": Paginator(listed, THOUGHTS_PER_PAGE).get_page(request.GET.get("page")),
        "types": Type.choices,
        "wanted": wanted,
        "cycles": cycles[:CYCLES_LISTED],
        "has_worker": live_workers() > 0,
    }
    return render(request, "cognition/thoughts.html", context)


@require_POST
@class_staff
def think_now(request: ClassRequest) -> HttpResponse:
    task = request.POST.get("task", "")
    task = task if task in Task.values else Task.CYCLE
    tasks.request(task, None if task == Task.AUDIT else request.cohort, Trigger.MANUAL)
    tasks.start_waiting()
    return redirect("thoughts", request.cohort.slug)


@staff_only
def thought(request: SignedInRequest, id: int) -> HttpResponse:
    found = get_object_or_404(Thought, id=id)
    if found.cohort and request.user.role_in(found.cohort) not in STAFF:
        raise Http404
    if request.method == "POST":
        mark, back = request.POST.get("mark", ""), request.POST.get("next", "")
        # Choosing the current mark again clears it.
        found.mark = mark if mark in Mark.values and mark != found.mark else ""
        found.save(update_fields=["mark"])
        files.refresh()
        is_local = back.startswith("/") and url_has_allowed_host_and_scheme(back, None)
        return redirect(back if is_local else found)
    context = {
        "thought": found,
        "cited": sources.cited_by(found),
        "analysed": sources.analysed_by(found),
        "earlier": Thought.objects.filter(id__in=found.prior_thoughts),
        "samples": Sample.objects.reverse()[:SAMPLES_LISTED] if found.cohort is None else (),
    }
    return render(request, "cognition/thought.html", context)


@class_staff
def knowledge(request: ClassRequest) -> HttpResponse:
    cohort, post = request.cohort, request.POST
    if request.method == "POST" and not request.is_instructor:
        raise PermissionDenied
    note = NoteForm(post if "add-note" in post else None, prefix="note")
    objective = ObjectiveForm(post if "add-objective" in post else None, prefix="objective")
    if request.method == "POST" and not (note.errors or objective.errors):
        for form in (note, objective):
            if form.is_bound:
                form.instance.cohort = cohort
                form.save()
        for name, rows in (("note", cohort.notes), ("objective", cohort.objectives)):
            if id := parse_int(post.get(f"remove-{name}")):
                rows.filter(id=id).delete()
        if "hosted" in post:
            allowed = {"allows_hosted": post["hosted"] == "yes"}
            Notebook.objects.update_or_create(cohort=cohort, defaults=allowed)
        messages.success(request, "Saved.")
        return redirect("knowledge", cohort.slug)
    lessons = lessons_open_to(cohort).values()
    context = {
        "note": note,
        "objective": objective,
        "outcomes": list(dict.fromkeys(o for lesson in lessons for o in lesson.outcomes)),
        "model": reasoning_model(),
        "allows_hosted": Notebook.objects.filter(cohort=cohort, allows_hosted=True).exists(),
    }
    return render(request, "cognition/knowledge.html", context)
