"""A run as a durable job: the agent's loop, with one commit after each iteration."""

import logging
import math
import time
from collections.abc import Callable
from functools import partial

from django.db import Error, transaction
from django.utils import timezone

from course.agent import loop
from course.agent.faults import ModelError
from course.agent.state import State
from course.agent.walkthrough import rehearsed
from course.lab import replay
from course.lab.models import Run
from course.lab.runs import queue_for_the_model, store, unchanged
from course.lib.sandbox import CodeError
from course.live.topics import publish
from course.metering.calls import MeteredModel
from course.wall.budget import BudgetError
from course.wall.transcript import Reply
from course.wall.wire import Request

logger = logging.getLogger(__name__)
Source = Callable[[Run, Request], Reply | None]


def execute_run(run_id: str) -> None:
    """Continue a run from its stored state, until it ends or someone else writes to it."""
    if (run := _unfinished(run_id)) and _mark_as_asked(run):
        _advance(run, partial(_any_reply, MeteredModel(run.trial.owner, run.setup.model)))


def replay_run(run_id: str) -> None:
    """Continue a run for as long as kept replies answer it, then queue it for the model."""
    if run := _unfinished(run_id):
        _advance(run, _kept_reply)
        if not run.outcome and unchanged(run).update(asked_at=None):
            queue_for_the_model(run)


def _unfinished(run_id: str) -> Run | None:
    unfinished = Run.objects.filter(id=int(run_id), outcome="")
    return unfinished.select_related("stored", "trial__owner").first()


@transaction.atomic
def _mark_as_asked(run: Run) -> bool:
    if is_current := bool(unchanged(run).update(asked_at=timezone.now())):
        publish(run.trial.topic)
    return is_current


def _advance(run: Run, source: Source) -> None:
    while not run.outcome:
        state = _next_state(run, source)
        if state is None or not store(run, state, going_on=True):
            return


def _next_state(run: Run, source: Source) -> State | None:
    try:
        if (state := rehearsed(run.state)).verdict:
            return state
        iteration = loop.next_iteration(run.state)
        reply = source(run, iteration.request)
        return loop.advance(run.state, reply, iteration) if reply else None
    except (ModelError, BudgetError, CodeError) as fault:
        return loop.halt(run.state, fault)
    except Error:
        raise  # The job engine tries again.
    except Exception as error:  # A bug in a scenario must end its run, not leave it spinning.
        logger.exception("Run %s broke", run.id)
        message = f"The run broke ({type(error).__name__}). The server's log has the details."
        return loop.halt(run.state, ModelError(message))


def _any_reply(model: MeteredModel, run: Run, request: Request) -> Reply:
    known = _saved_reply(run, request) or _kept_reply(run, request)
    return known or _fresh_reply(model, run, request)


def _saved_reply(run: Run, request: Request) -> Reply | None:
    """The reply that was saved before a crash, unless an upgrade has since changed the wall."""
    saved = replay.REPLY.validate_python(run.reply) if run.reply else None
    return saved if saved and saved.request_digest in ("", request.digest) else None


def _kept_reply(run: Run, request: Request) -> Reply | None:
    return replay.find(run.setup.model, request) if run.trial.replays else None


def _fresh_reply(model: MeteredModel, run: Run, request: Request) -> Reply:
    """Ask the model. A paid reply is saved before any tool runs, so it is never paid for twice."""
    cap = run.setup.caps.seconds
    deadline = time.monotonic() + (cap or math.inf) - run.seconds

    def check_the_time() -> None:
        if time.monotonic() > deadline:
            message = f"The run reached its cap of {cap} seconds. The site's owner can raise it."
            raise ModelError(message, "time")

    def cancelled() -> bool:
        check_the_time()
        return not unchanged(run).exists()

    def save(reply: Reply) -> None:
        unchanged(run).update(reply=replay.as_json(reply))

    check_the_time()
    reply = model.call(request, cancelled, save)
    # The run is gone if its owner was erased during the call, and the reply must not outlive them.
    if run.setup.model.file and unchanged(run).exists():
        replay.keep(run.trial.owner, run.setup.model, request, reply)
    return reply
