"""The talk view with no room. The console also frames it, as its previews."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from course.catalogue.access import lesson_or_404
from course.talk.deck import deck


def talk(request: HttpRequest, slug: str) -> HttpResponse:
    asked = request.GET.get("step", "")[:9]
    context = deck(lesson_or_404(request, slug), int(asked) if asked.isdecimal() else 1)
    return render(request, "talk/talk.html", context)
