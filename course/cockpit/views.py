from dataclasses import replace
from typing import Any

from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils.cache import patch_vary_headers

from course.cockpit import following
from course.cockpit.access import FoundTranscript, transcript_or_404
from course.cockpit.diagnosis_panel import DiagnosisPanel
from course.cockpit.instruments import Instruments
from course.lib.fields import parse_int
from course.site.downloads import json_download, text_download
from course.wall.formats import writing
from course.wall.transcript import Transcript


def transcript(request: HttpRequest, id: str) -> HttpResponse:
    found = transcript_or_404(request, id)
    if found.is_live and request.GET.get("seen") == str(len(found.transcript.iterations)):
        return HttpResponse(status=204)  # Redrawing would close whatever the reader has opened.
    context: dict[str, Any] = {"found": found, "instruments": _instruments(request, found)}
    if found.is_live:
        context["topic"] = following.topic_of(found.id)
        context["is_following"] = parse_int(request.GET.get("iteration")) is None
    is_a_step = request.headers.get("HX-Target") == "instruments"
    if found.is_own_agent and found.transcript.iterations and not is_a_step:
        context["panel"] = DiagnosisPanel.of(found, request.GET.get("model", ""))
    response = render(request, "cockpit/transcript.html", context)
    patch_vary_headers(response, ["HX-Target"])
    return response


def _instruments(request: HttpRequest, found: FoundTranscript) -> Instruments:
    asked = request.GET.get("iteration")
    if found.is_live and parse_int(asked) is None:
        asked = str(len(found.transcript.iterations))
    return replace(
        Instruments.at(found.transcript, asked),
        can_fetch=not hasattr(request, "is_export"),
        shown=request.GET.get("block", ""),
        page=parse_int(request.GET.get("page")),
    )


def prescription(request: HttpRequest, id: str) -> HttpResponse:
    """Send the policy that the diagnosis offers, as a file for `Policy.load` or `--wall`."""
    found = transcript_or_404(request, id)
    remedy = DiagnosisPanel.of(found, request.GET.get("model", "")).diagnosis.prescription
    if remedy is None:
        raise Http404
    return text_download("policy.yaml", remedy.policy.changed(name="mended").to_yaml(), "text/yaml")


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
