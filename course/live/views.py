from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponse

from course.live import topics


def one_event(request: HttpRequest) -> HttpResponse:
    """Stands in for the stream under `runserver`: the browser reconnects, and so polls."""
    names = topics.redeem(request.GET.getlist("ticket"))
    if not names:
        raise PermissionDenied
    events = b"".join(map(topics.event, topics.current(names)))
    return HttpResponse(events, content_type="text/event-stream")
