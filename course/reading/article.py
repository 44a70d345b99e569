"""A lesson's body: drawn once for all its readers, with holes for each one's own work."""

import re
from functools import lru_cache

from django.http import HttpRequest
from django.template.loader import render_to_string
from django.utils.safestring import mark_safe

from course.classroom.access import learner
from course.exercises.sheet import sheet_for
from course.lab.panel import Panel, Visitor
from course.markup.lesson import Exercise, Lab, Lesson

# Nothing in a lesson can forge one: its HTML loses comments, and all else is escaped.
HOLE = re.compile(r"<!--own (.*?)-->")


def article(request: HttpRequest, lesson: Lesson) -> str:
    user = learner(request)
    pieces = list(_shared(lesson, bool(user and user.teaches), hasattr(request, "is_export")))
    exercises = {exercise.id: exercise for exercise in lesson.all(Exercise)}
    visitor = Visitor(user)
    labs = {lab.id: lab for lab in lesson.all(Lab)}
    for place in range(1, len(pieces), 2):
        own: dict[str, object]
        if exercise := exercises.get(pieces[place]):
            template, own = "exercises/_sheet.html", {"sheet": sheet_for(request, exercise)}
        else:
            template, own = "lab/_panel.html", {"panel": Panel(labs[pieces[place]], visitor)}
        pieces[place] = render_to_string(template, {"lesson": lesson, **own}, request)
    return mark_safe("".join(pieces))


@lru_cache(maxsize=64)
def _shared(lesson: Lesson, with_notes: bool, is_export: bool) -> list[str]:
    context = {"lesson": lesson, "with_notes": with_notes, "is_export": is_export}
    return HOLE.split(render_to_string("reading/_article.html", context))
