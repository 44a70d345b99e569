"""The parts of a live talk that its pages fetch."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from course.classroom import addresses
from course.cockpit.instruments import Instruments
from course.markup.lesson import Lab, Poll
from course.talk import experiments, work
from course.talk.access import Visit, everyone_in_the_room
from course.talk.driving import activity
from course.talk.panels import LabPanel, PollPanel

QUESTIONS_SHOWN = 4


@everyone_in_the_room
def poll(request: HttpRequest, visit: Visit, subject: str) -> HttpResponse:
    panel = PollPanel(visit.talk, activity(visit.lesson, Poll, subject), visit.user)
    return render(request, "talk/panels/poll.html", {"panel": panel, "device": _device(visit)})


@everyone_in_the_room
def lab(request: HttpRequest, visit: Visit, subject: str) -> HttpResponse:
    panel = LabPanel(visit.talk, activity(visit.lesson, Lab, subject), visit.user)
    device = _device(visit)
    if device == "follower" and visit.user and panel.shown.is_seating and not visit.talk.ended_at:
        experiments.seat(panel.shown, panel.lab, visit.user)  # They may have joined late.
    return render(request, "talk/panels/lab.html", {"panel": panel, "device": device})


@everyone_in_the_room
def overlay(request: HttpRequest, visit: Visit) -> HttpResponse:
    talk = visit.talk
    context: dict[str, object] = {"talk": talk, "device": _device(visit)}
    match talk.overlay:
        case "join":
            site = addresses.site_address(request)
            context |= {"site": site, "is_local": addresses.is_local(site)}
        case "questions":
            context["questions"] = talk.questions.filter(is_hidden=False)[:QUESTIONS_SHOWN]
        case "work":
            context["exhibits"] = work.worksheets(talk, visit.lesson, only=talk.subject or "none")
        case "cockpit" if shown := visit.lesson.conversations.get(talk.subject):
            context["instruments"] = Instruments.at(shown.transcript, str(talk.iteration))
        case _:
            return HttpResponse()
    return render(request, f"talk/overlays/{talk.overlay}.html", context)


def _device(visit: Visit) -> str:
    asked = visit.request.GET.get("device", "")
    return asked if asked in ("console", "screen") and visit.drives else "follower"
