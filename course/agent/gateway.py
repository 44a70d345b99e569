"""The one way to a model, hosted or embedded. Every call goes through litellm, unchanged."""

import threading
import time
from collections.abc import Callable, Sequence
from copy import deepcopy
from dataclasses import replace

from course.agent import client, faults, replies
from course.agent.client import Cancelled
from course.agent.embedded import identity, speed
from course.agent.embedded.host import HOST
from course.agent.faults import ModelError
from course.agent.models import Model
from course.agent.routes import route_for
from course.wall.transcript import Call, Reply
from course.wall.wire import Request

BACK_OFF = (1, 2, 4)
LONGEST_WAIT = 60
HOSTED_TIMEOUT = 120
TOKENS_PER_TIMEOUT = 2048
"""A hosted model gets another HOSTED_TIMEOUT for each this many tokens that it may write."""
EMBEDDED_TIMEOUT = 1800  # It reads slowly, one wall at a time, and others may be ahead.


def complete(model: Model, request: Request, cancelled: Cancelled = lambda: False) -> Reply:
    return with_retries(lambda: attempt(model, request, cancelled), cancelled)


def with_retries(call: Callable[[], Reply], cancelled: Cancelled) -> Reply:
    """Rate limits, server faults and time-outs are retried; nothing else is."""
    for pause in BACK_OFF:
        try:
            return call()
        except ModelError as fault:
            if fault.wait is None or fault.wait > LONGEST_WAIT:
                raise
            client.pause(max(pause, fault.wait), cancelled)
    return call()


def attempt(
    model: Model, request: Request, cancelled: Cancelled, listed: Sequence[Model] = ()
) -> Reply:
    """One request, sent once. `listed` are the owner's allowed models, which affect the route."""
    route = route_for(model, listed)
    # This is a copy, because litellm edits some requests in place.
    sent = deepcopy({"messages": request.messages, **request.parameters})
    if request.tools:
        sent["tools"] = deepcopy(request.tools)
    began, was_sent = time.monotonic(), threading.Event()

    def note_sending(details: dict[str, object]) -> None:
        if details.get("log_event_type") == "pre_api_call":
            was_sent.set()

    options = {"max_retries": 0, "timeout": _timeout(model, request), "logger_fn": note_sending}
    try:
        client.litellm()  # The first import takes seconds, and must not block the event loop.
        completion = client.run_cancellable(client.complete(**route, **sent, **options), cancelled)
    except ModelError:
        raise
    except Exception as error:  # litellm has no common base class for what it raises.
        if model.file and not HOST.is_running:
            raise ModelError("The embedded model stopped. Try again.", wait=0) from error
        if rejection := faults.rejection_in(error):
            reply = Reply(calls=(Call("", "", rejection=rejection),))
        else:
            provider = route["custom_llm_provider"]
            raise faults.diagnose(error, model.title, provider, was_sent.is_set()) from error
    else:
        reply = replies.read(completion, model, request)
    if model.file:
        speed.record_speed(model.file, reply.raw.get("timings", {}))
        reply = replace(reply, model=identity.identity_of(model.file).title)
    return replace(reply, seconds=round(time.monotonic() - began, 3), request_digest=request.digest)


def _timeout(model: Model, request: Request) -> float:
    if model.file:
        return EMBEDDED_TIMEOUT
    return float(
        HOSTED_TIMEOUT * max(1, request.parameters.get("max_tokens", 0) / TOKENS_PER_TIMEOUT)
    )
