"""The worker's part in a call: build its wall, make the metered call, and add it to its run."""

import json

from course.agent.client import Cancelled
from course.agent.models import Model
from course.classroom import quota
from course.endpoint import chat_request, gathering, offer, runs
from course.endpoint.chat_request import ChatRequest
from course.endpoint.completions import as_events, completion_of
from course.endpoint.errors import Answer, ApiError, error_answer
from course.endpoint.gathering import Turn
from course.endpoint.matching import Incoming
from course.endpoint.models import AgentRun
from course.endpoint.runs import Caller
from course.lib.errors import BadInputError
from course.metering.calls import MeteredModel
from course.wall.wire import Json


def answer(call: Json, has_left: Cancelled) -> Json:
    """Answer a call that `relay` passed on."""
    try:
        return vars(_complete(call["owner"], call["run"], call["body"], has_left))
    except Exception as error:
        return vars(error_answer(error))


def _complete(owner: int, run_name: str, body: str, has_left: Cancelled) -> Answer:
    chat, caller = chat_request.parse(body), Caller.with_id(owner)
    model = offer.model_named(chat.model, caller.user, caller.allowed)
    parameters = offer.parameters_for(chat, model, caller.output_cap)
    _check_quota(caller, len(body))
    incoming = Incoming(chat.conversation["messages"], run_name)
    run, turn = _next_turn(caller, incoming, chat, model, parameters)

    # A hosted call is billed even if its client hangs up, so it runs on and settles its real cost.
    # The embedded model is free, and others are waiting for it.
    cancelled = has_left if model.file else lambda: False
    metered = MeteredModel(caller.user, model, caller.allowed)
    reply = metered.call(turn.iteration.request, cancelled)

    decision = gathering.decision_in(reply, is_constrained=bool(model.file and chat.tools))
    completion = completion_of(decision, turn.iteration.wall, offer.name_of(model))
    last_call = incoming.answered_by(completion["choices"][0]["message"])
    while not runs.store(caller.user, run, turn.transcript_with(reply, decision), last_call):
        caller = Caller.with_id(owner)  # The run took another call, or was handed in or deleted.
        run, turn = _next_turn(caller, incoming, chat, model, parameters)

    if rejection := next((call.rejection for call in reply.calls if call.rejection), ""):
        raise ApiError(400, "malformed_tool_call", rejection)
    if not chat.stream:
        return Answer(json.dumps(completion))
    events = as_events(completion, with_usage=chat.stream_options.include_usage)
    return Answer(events, content_type="text/event-stream")


def _next_turn(
    caller: Caller, incoming: Incoming, chat: ChatRequest, model: Model, parameters: Json
) -> tuple[AgentRun | None, Turn]:
    run = incoming.run_among(caller.open_runs)
    if run and (earlier := runs.transcript_of(run)):
        return run, Turn(earlier, chat, model, parameters)
    return None, Turn(gathering.new_transcript(chat, model, incoming.name), chat, model, parameters)


def _check_quota(caller: Caller, size: int) -> None:
    try:
        quota.check(caller.user, size)
    except BadInputError as error:
        raise ApiError(429, "insufficient_quota", str(error)) from error
