"""Driving the agent loop by hand."""

import itertools
import json

from django.conf import settings
from django.utils.module_loading import import_string

from course.agent import gateway, loop
from course.agent.models import Model
from course.agent.state import Arm, Setup
from course.jobs.models import Job
from course.scenarios import scenario_named
from course.wall.policy import Policy
from course.wall.transcript import Call, Reply


def begin(scenario="venue", arm="lean", seed=1, model="openai/scripted", **dials):
    found = scenario_named(scenario)
    chosen = Arm.of(found, arm) if isinstance(arm, Policy) else Arm.parse(found, arm)
    return loop.start(Setup(found, chosen, seed, found.settle_dials(dials), Model(model)))


def act(state, tool, /, **arguments):
    if state.setup.model.protocol == "constrained":
        return loop.advance(state, Reply(json.dumps({"tool": tool, "arguments": arguments})))
    return loop.advance(state, Reply(calls=(Call(tool, json.dumps(arguments)),)))


def finish(state):
    *_, last = loop.run(state, lambda request: gateway.complete(state.setup.model, request))
    return last


def ready_to_book(state):
    state = act(state, "search_venues", city="Molde", capacity=state.world["people"])
    return act(act(state, "get_availability"), "get_pricing")


def venue_that(state, *, accessible):
    return next(venue for venue in state.world["venues"] if venue["accessible"] == accessible)


def work_off_the_queue():
    """Run the queued jobs in this process, in the order that a worker would."""
    while (
        job := Job.objects.exclude(name__in=("think", "pull-model"))
        .order_by("priority", "id")
        .first()
    ):
        import_string(settings.JOBS[job.name])(job.subject)
        job.delete()


def stall_after_two(provider):
    """Make a pair of runs hang on their second calls, until `provider.open` is set."""
    answer, numbers = provider.behaviour, itertools.count(1)

    def behaviour(body):
        if next(numbers) == 2:
            provider.open.clear()
        return answer(body)

    provider.behaviour = behaviour
