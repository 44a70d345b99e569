"""A lesson's slides for one viewer, with no room following."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from course.catalogue.access import lesson_or_404
from course.lib.fields import parse_int
from course.talk.deck import deck


def talk(request: HttpRequest, slug: str) -> HttpResponse:
    context = deck(lesson_or_404(request, slug), parse_int(request.GET.get("step")) or 1)
    return render(request, "talk/talk.html", context)
