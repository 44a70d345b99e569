from dataclasses import replace

from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import render

from course.cockpit.access import transcript_or_404
from course.cockpit.instruments import Instruments
from course.lib.fields import parse_int
from course.site.downloads import json_download, text_download
from course.wall.formats import writing
from course.wall.transcript import Transcript


def transcript(request: HttpRequest, id: str) -> HttpResponse:
    found = transcript_or_404(request, id)
    instruments = Instruments.at(found.transcript, request.GET.get("iteration"))
    instruments = replace(instruments, can_fetch=not hasattr(request, "is_export"))
    return render(request, "cockpit/transcript.html", {"found": found, "instruments": instruments})


def long_text(request: HttpRequest, id: str, number: int, part: str) -> HttpResponse:
    """Send as plain text one block of a wall, by its index, or else the wall's whole request."""
    found = transcript_or_404(request, id).transcript
    if not 1 <= number <= len(found.iterations):
        raise Http404
    placements, place = found.iterations[number - 1].wall.placements, parse_int(part)
    if part == "request":
        text = Instruments(found, number).request_json
    elif place is not None and place < len(placements):
        text = placements[place].text
    else:
        raise Http404
    return HttpResponse(text, "text/plain; charset=utf-8")


def export(request: HttpRequest, id: str, form: str) -> HttpResponse:
    return export_response(transcript_or_404(request, id).transcript, form)


def export_response(transcript: Transcript, form: str) -> HttpResponse:
    if form == "chat.json":
        return json_download(form, writing.as_chat(transcript))
    if form == "transcript.json":
        return json_download(form, transcript.to_json())
    if form == "conversation.md":
        return text_download(form, writing.as_conversation(transcript), "text/markdown")
    raise Http404
