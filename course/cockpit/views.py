from django.http import Http404, HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import render

from course.cockpit.access import transcript_or_404
from course.cockpit.instruments import Instruments
from course.wall.logs import writing
from course.wall.transcript import Transcript


def transcript(request: HttpRequest, id: str) -> HttpResponse:
    found = transcript_or_404(request, id)
    instruments = Instruments.at(found.transcript, request.GET.get("iteration"))
    return render(request, "cockpit/transcript.html", {"found": found, "instruments": instruments})


def export(request: HttpRequest, id: str, form: str) -> HttpResponse:
    return exported(transcript_or_404(request, id).transcript, form)


def exported(transcript: Transcript, form: str) -> HttpResponse:
    headers = {"Content-Disposition": f'attachment; filename="{form}"'}
    if form == "chat.json":
        return JsonResponse(
            writing.as_chat(transcript), headers=headers, json_dumps_params={"indent": 2}
        )
    if form == "conversation.md":
        text = writing.as_conversation(transcript)
        return HttpResponse(text, content_type="text/markdown; charset=utf-8", headers=headers)
    raise Http404
