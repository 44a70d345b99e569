from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import render

from course.cockpit.access import transcript_or_404
from course.cockpit.instruments import Instruments
from course.downloads import json_download, text_download
from course.wall.logs import writing
from course.wall.transcript import Transcript


def transcript(request: HttpRequest, id: str) -> HttpResponse:
    found = transcript_or_404(request, id)
    instruments = Instruments.at(found.transcript, request.GET.get("iteration"))
    return render(request, "cockpit/transcript.html", {"found": found, "instruments": instruments})


def export(request: HttpRequest, id: str, form: str) -> HttpResponse:
    return exported(transcript_or_404(request, id).transcript, form)


def exported(transcript: Transcript, form: str) -> HttpResponse:
    if form == "chat.json":
        return json_download(form, writing.as_chat(transcript))
    if form == "conversation.md":
        return text_download(form, writing.as_conversation(transcript), "text/markdown")
    raise Http404
