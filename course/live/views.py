from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponse

from course.live import topics


def one_event(request: HttpRequest) -> HttpResponse:
    """Stands in for the stream under `runserver`: the browser reconnects, and so polls."""
    tickets = topics.redeem(request.GET.getlist("ticket"))
    if not tickets:
        raise PermissionDenied
    events = b"".join(topics.event(signed) for signed in tickets.values())
    return HttpResponse(events, content_type="text/event-stream")
