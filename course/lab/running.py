"""A run as a durable job: the agent's loop, with a database write between every two moves."""

import logging
import math
import time

from django.db import Error
from django.utils import timezone
from pydantic import TypeAdapter

from course.agent import loop
from course.agent.faults import ModelError
from course.agent.state import State
from course.lab.models import Run
from course.lab.runs import store, unchanged
from course.live.topics import publish
from course.metering.calls import metered_call
from course.wall.budget import BudgetError
from course.wall.transcript import Reply

logger = logging.getLogger(__name__)
REPLY = TypeAdapter(Reply)


def carry_on(run_id: str) -> None:
    """From wherever its row stands, until it ends or someone else writes to it."""
    unfinished = Run.objects.filter(id=int(run_id), outcome="")
    run = unfinished.select_related("stored", "trial__owner").first()
    if run and unchanged(run).update(asked_at=timezone.now()):
        publish(run.trial.topic)
        while store(run, _next_state(run), going_on=True) and not run.outcome:
            pass


def _next_state(run: Run) -> State:
    try:
        return loop.advance(run.state, _reply(run))
    except (ModelError, BudgetError) as fault:
        return loop.halt(run.state, fault)
    except Error:
        raise  # The job engine tries again.
    except Exception as error:  # A bug in a scenario must end its run, not leave it spinning.
        logger.exception("Run %s broke", run.id)
        message = f"The run broke ({type(error).__name__}). The server's log has the details."
        return loop.halt(run.state, ModelError(message))


def _reply(run: Run) -> Reply:
    """Saved before it is acted on, so that a crash never pays for the same call twice."""
    if run.reply is not None:
        return REPLY.validate_python(run.reply)
    request, cap = loop.prepare(run.state), run.setup.caps.seconds
    deadline = time.monotonic() + (cap or math.inf) - run.seconds

    def check_the_time() -> None:
        if time.monotonic() > deadline:
            raise ModelError(f"The run reached its cap of {cap} seconds.", "time")

    def cancelled() -> bool:
        check_the_time()
        return not unchanged(run).exists()

    check_the_time()
    reply = metered_call(run.trial.owner, run.setup.model, request, cancelled)
    unchanged(run).update(reply=vars(reply) | {"calls": [vars(call) for call in reply.calls]})
    return reply
