"""Sort the wall: mark lines of a real wall, then see the ground truth."""

from collections.abc import Mapping
from dataclasses import replace

from django.contrib import messages
from django.contrib.auth.views import redirect_to_login
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.http import urlencode

from course.catalogue.access import open_lessons
from course.classroom.access import learner
from course.cockpit.access import transcript_or_404
from course.cockpit.instruments import Instruments
from course.exercises import work
from course.exercises.forms import SendToWorksheetForm
from course.exercises.kinds.sort import MarksForm
from course.exercises.kinds.worksheet import Answers
from course.exercises.sheet import Sheet
from course.exercises.views.student import address_of
from course.markup.lesson import Exercise, Lesson
from course.site.form_fields import cleaned
from course.wall.parts import Part, parts_of

LONGEST_ITEM = 200


def sort_the_wall(request: HttpRequest, id: str) -> HttpResponse:
    found = transcript_or_404(request, id)
    instruments = Instruments.at(found.transcript, request.GET.get("iteration"))
    if not found.transcript.iterations or not instruments.measure.labelled:
        raise Http404
    parts = parts_of(instruments.measure)
    asked = [part for part in parts if part.asked]
    # The marks travel in the address, so that they survive a reload and a trip to sign in.
    marks = MarksForm(asked, request.POST or request.GET).marks()
    query = {"iteration": instruments.number} | {f"part-{p.number}": m for p, m in marks.items()}
    here = f"{request.path}?{urlencode(query)}"
    if cleaned(SendToWorksheetForm(request.POST))["send"]:
        return _send_to_worksheet(request, marks, here)
    context = {
        "found": found,
        "instruments": instruments,
        "here": here,
        "parts": [(part, marks.get(part)) for part in parts],
        "checked": request.method == "POST" or (bool(marks) and "unchecked" not in request.GET),
        "right": sum(part.load == mark for part, mark in marks.items()),
        "asked": len(asked),
        "has_worksheet": _first_worksheet(request) is not None,
    }
    return render(request, "exercises/sort.html", context)


def _first_worksheet(request: HttpRequest) -> tuple[Lesson, Exercise] | None:
    found = ((lesson, e) for lesson in open_lessons(request).values() for e in lesson.all(Exercise))
    return next((pair for pair in found if pair[1].kind == "worksheet"), None)


def _send_to_worksheet(request: HttpRequest, marks: Mapping[Part, str], here: str) -> HttpResponse:
    """Add the sorted lines to whatever the learner has written in the worksheet already."""
    user, target = learner(request), _first_worksheet(request)
    if target is None:
        raise Http404
    if user is None:
        return redirect_to_login(here)
    lesson, worksheet = target
    sheet = Sheet.of(worksheet, user, user.cohort)

    def joined(written: list[str], load: str) -> list[str]:
        added = (part.text.strip()[:LONGEST_ITEM] for part, mark in marks.items() if mark == load)
        return written + [item for item in added if item not in written]

    was = Answers.from_json(sheet.draft.answers)
    now = replace(
        was,
        intrinsic=joined(was.intrinsic, "needed"),
        extraneous=joined(was.extraneous, "extraneous"),
    )
    if was.remainder == was.suggested_remainder:
        now = replace(now, remainder=now.suggested_remainder)
    work.save(
        user,
        user.cohort,
        worksheet.id,
        work.Edit(sheet.draft.answers | now.to_json(), sheet.draft.revision, sheet.writer),
    )
    messages.success(request, "The lines are in your worksheet, as you sorted them.")
    return redirect(address_of(lesson, worksheet))
