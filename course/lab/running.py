"""A run as a durable job: the agent's loop, with a database write between every two moves."""

import logging
import math
import time
from dataclasses import asdict

from django.db import Error
from django.utils import timezone
from pydantic import TypeAdapter

from course.agent import loop
from course.agent.faults import ModelError
from course.lab.models import Run
from course.lab.runs import store, unchanged
from course.live.topics import publish
from course.metering.calls import metered_call
from course.wall.budget import BudgetError
from course.wall.transcript import Reply

logger = logging.getLogger(__name__)
REPLY = TypeAdapter(Reply)


def take_step(run_id: str) -> bool:
    unfinished = Run.objects.filter(id=int(run_id), outcome="")
    run = unfinished.select_related("stored", "trial__owner").first()
    if run is None:
        return False
    try:
        state = loop.advance(run.state, _reply(run))
    except (ModelError, BudgetError) as fault:
        state = loop.halt(run.state, fault)
    except Error:
        raise  # The job engine tries the step again.
    except Exception as error:  # A bug in a scenario must end its run, not leave it spinning.
        logger.exception("Run %s broke", run_id)
        message = f"The run broke ({type(error).__name__}). The server's log has the details."
        state = loop.halt(run.state, ModelError(message))
    return store(run, state) and state.verdict is None


def _reply(run: Run) -> Reply:
    """Saved before it is acted on, so that a crash never pays for the same call twice."""
    if run.reply is not None:
        return REPLY.validate_python(run.reply)
    request, cap = loop.prepare(run.state), run.setup.caps.seconds
    deadline = time.monotonic() + (cap or math.inf) - run.seconds

    def cancelled() -> bool:
        if time.monotonic() > deadline:
            raise ModelError(f"The run reached its cap of {cap} seconds.", "time")
        return not unchanged(run).exists()

    if cancelled():
        raise ModelError("The run was cancelled.", "cancelled")
    unchanged(run).update(asked_at=timezone.now())
    publish(run.trial.topic)
    reply = metered_call(run.trial.owner, run.setup.model, request, cancelled)
    unchanged(run).update(reply=asdict(reply))
    return reply
