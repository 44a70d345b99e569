from django.contrib import messages
from django.core.exceptions import PermissionDenied
from django.core.paginator import Paginator
from django.http import Http404, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from course.catalogue.access import lessons_open_to
from course.classroom.access import ClassRequest, SignedInRequest, class_staff, staff_only
from course.classroom.models import STAFF
from course.cognition import files, sources, tasks
from course.cognition.forms import KnowledgeForm, MarkForm, ThinkNowForm
from course.cognition.models import Cycle, Notebook, Sample, Task, Thought, Trigger, Type
from course.cognition.thinker import reasoning_model
from course.jobs.queue import live_workers
from course.site.form_fields import cleaned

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
    task = cleaned(ThinkNowForm(request.POST))["task"]
    tasks.request(task, None if task == Task.AUDIT else request.cohort, Trigger.MANUAL)
    tasks.start_waiting()
    return redirect("thoughts", request.cohort.slug)


@staff_only
def thought(request: SignedInRequest, id: int) -> HttpResponse:
    found = get_object_or_404(Thought, id=id)
    if found.cohort and request.user.role_in(found.cohort) not in STAFF:
        raise Http404
    if request.method == "POST":
        form = MarkForm(request.POST)
        form.save(found)
        files.refresh()
        return redirect(cleaned(form)["next"] or found)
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
    cohort, is_post = request.cohort, request.method == "POST"
    if is_post and not request.is_instructor:
        raise PermissionDenied
    form = KnowledgeForm(cohort, request.POST if is_post else None)
    if form.is_valid():
        form.save()
        messages.success(request, "Saved.")
        return redirect("knowledge", cohort.slug)
    lessons = lessons_open_to(cohort).values()
    context = {
        "note": form.note,
        "objective": form.objective,
        "outcomes": list(dict.fromkeys(o for lesson in lessons for o in lesson.outcomes)),
        "model": reasoning_model(),
        "allows_hosted": Notebook.objects.filter(cohort=cohort, allows_hosted=True).exists(),
    }
    return render(request, "cognition/knowledge.html", context)
