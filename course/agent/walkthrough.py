"""The walls a run would meet, with no model: the scenario scripts a typical course of steps.

It previews a policy and prices a trial. It has no verdict, since nobody decided anything.
"""

import json
from dataclasses import replace

from course.agent import loop
from course.agent.needs import with_needs
from course.agent.scenario import Step
from course.agent.state import Setup, State
from course.lib.sandbox import CodeError
from course.wall.budget import BudgetError
from course.wall.transcript import Call, Origin, Reply, Transcript


def walk_through(setup: Setup) -> Transcript:
    state = loop.start(setup)
    for step in setup.scenario.walkthrough(state.world, setup.arm.formulation):
        state = _take(state, step)
    last = with_needs(state, loop.next_iteration(state, summarise=False))
    transcript = loop.record(state, last, None).transcript
    return replace(transcript, origin=Origin("scripted"), verdict=None)


def rehearsed(state: State) -> State:
    """End a new run if a learner's code fails in the walkthrough, before any call is paid for."""
    if state.setup.runs_code and not state.transcript.iterations:
        try:
            walk_through(state.setup)
        except CodeError as fault:
            return loop.halt(state, fault)
        except BudgetError:
            pass  # The agent may take other steps, so only its own walls can show this.
    return state


def hardest_step(transcript: Transcript) -> int:
    """The number of the iteration that needs the most; of equals, the last."""
    return max((len(it.needs or ()), n) for n, it in enumerate(transcript.iterations, 1))[1]


def _take(state: State, step: Step) -> State:
    iteration = loop.next_iteration(state, summarise=False)
    if isinstance(step, str):
        return loop.act(state, iteration, Reply(step), step, ())
    return loop.act(state, iteration, Reply(), "", (Call(step[0], json.dumps(step[1])),))
