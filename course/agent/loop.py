"""The agent: two functions over a state.

`prepare` gives the next request and `advance` takes the reply. Whoever drives them (a command, a
durable job, a person playing the agent) adds only the waiting.
"""

from collections.abc import Callable, Iterator, Sequence
from copy import deepcopy
from dataclasses import replace
from datetime import date
from random import Random

from course.agent import decoding, summaries, toolbox
from course.agent.faults import ModelError
from course.agent.models import PERSON
from course.agent.needs import needs_of
from course.agent.state import Checkpoint, Setup, State
from course.wall.assemble import assemble
from course.wall.blocks import Block
from course.wall.budget import BudgetError
from course.wall.transcript import Call, Iteration, Origin, Reply, Transcript, Verdict
from course.wall.wire import Request

PATIENCE = 3
"""How often an agent may repeat one call, or send a malformed one, before the run ends."""


def run(state: State, ask: Callable[[Request], Reply]) -> Iterator[State]:
    """Yields the state after each iteration, up to a verdict."""
    while state.verdict is None:
        try:
            state = advance(state, ask(prepare(state)))
        except (ModelError, BudgetError) as fault:
            state = halt(state, fault)
        yield state


def start(setup: Setup) -> State:
    scenario, model = setup.scenario, setup.model
    world = scenario.make_world(Random(setup.seed), setup.dials)
    blocks = [
        *toolbox.equip(scenario.formulations[setup.arm.formulation], setup),
        *scenario.material(world),
        Block("task", "user", scenario.task(world), title="Task"),
    ]
    today = date.today().isoformat()
    origin = (
        Origin("played", "", today) if model.name == PERSON else Origin("live", model.title, today)
    )
    title = f"{scenario.title}: {setup.arm.name}, seed {setup.seed}"
    return State(setup, world, Transcript(title, origin, tuple(blocks)))


def prepare(state: State) -> Request:
    return next_iteration(state).request


def next_iteration(state: State, *, summarise: bool = True) -> Iteration:
    """The wall is built afresh for every call: the model remembers nothing."""
    agent, model = state.agent, state.setup.model
    tools = toolbox.applicable(state)
    cue = decoding.cue(agent, tools) if model.protocol == "constrained" else []
    asked = (b.text for b in state.blocks if b.kind == "user" and b.agent in ("", agent.name))
    earlier = (it.wall for it in state.transcript.iterations if it.agent != summaries.AGENT)
    wall = assemble(
        [*(block for block in state.blocks if block.kind != "cue"), *cue],
        state.setup.arm.policy,
        task=" ".join(asked),
        agent=agent.name,
        edits=any(tool.edits for tool in agent.tools),
        first_wall=next(earlier, None),
    )
    if summarise and wall.wants_summaries:
        return summaries.iteration_for(state, wall.wants_summaries[0])
    parameters = state.setup.parameters
    if model.protocol == "constrained" and agent.tools:
        parameters |= decoding.constraint(tools, state.world, wall)
    needs = needs_of(state, cue)
    return Iteration(wall, agent.name, needs, protocol=model.protocol, parameters=parameters)


def advance(state: State, reply: Reply) -> State:
    iteration = next_iteration(state)
    if iteration.agent == summaries.AGENT:
        after = record(summaries.keep(state, iteration, reply), iteration, reply)
    else:
        after = act(state, iteration, reply, *decoding.read(reply, iteration))
    overwritten = {key: was for key, was in state.world.items() if after.world[key] != was}
    checkpoint = Checkpoint(state.turn, len(state.blocks), overwritten)
    return replace(after, checkpoints=(*state.checkpoints, checkpoint))


def act(
    state: State, iteration: Iteration, reply: Reply, words: str, calls: Sequence[Call]
) -> State:
    """Run the calls. Words alone end an agent's turn."""
    number = state.steps_before + len(state.transcript.iterations) + 1
    world = deepcopy(state.world)
    made, results = toolbox.execute(state, world, calls, number)
    if words:
        made.insert(0, Block(f"reply-{number}", "assistant", words, agent=state.agent.name))
    state = replace(state, world=world).with_blocks(*made, *results)
    state = record(state, replace(iteration, decision=tuple(block.id for block in made)), reply)
    if not calls and state.turn + 1 < len(state.agents):
        return _hand_over(state, words)
    return _judge(state, spoke=not calls)


def halt(state: State, fault: ModelError | BudgetError) -> State:
    """A fault is not the agent's failure, and never enters a pass rate."""
    kind = fault.kind if isinstance(fault, ModelError) else "budget"
    return state.ended(Verdict("cancelled" if kind == "cancelled" else "error", str(fault), kind))


def record(state: State, iteration: Iteration, reply: Reply | None) -> State:
    known = {block.id for block in state.blocks}
    placed = {placement.block.id: placement.block for placement in iteration.wall.placements}
    state = state.with_blocks(*(block for block in placed.values() if block.id not in known))
    iterations = (*state.transcript.iterations, replace(iteration, reply=reply))
    return replace(state, transcript=replace(state.transcript, iterations=iterations))


def _hand_over(state: State, words: str) -> State:
    sender, receiver = state.agent.name, state.agents[state.turn + 1].name
    text, title = f"Brief from the {sender}: {words}", f"Brief from the {sender}"
    brief = Block(f"brief-{receiver}", "user", text, title=title, agent=receiver)
    return replace(state, turn=state.turn + 1).with_blocks(brief)


def _judge(state: State, spoke: bool) -> State:
    """The verdict comes from the world. How the run ended only names the kind of failure."""
    scenario = state.setup.scenario
    steps = sum(iteration.agent != summaries.AGENT for iteration in state.transcript.iterations)
    if scenario.finished(state.world):
        return state.ended(scenario.check(state.world, state.blocks))
    if spoke:
        kind, how = "gave up", "The agent answered in words and stopped."
    elif len(faults := toolbox.malformed(state.blocks)) >= PATIENCE:
        kind, how = "malformed call", f"{len(faults)} calls were malformed. The last: {faults[-1]}"
    elif toolbox.most_repeated(state.blocks) >= PATIENCE:
        kind, how = "looped", f"The agent made the same call {PATIENCE} times."
    elif state.steps_before + steps >= (most := state.setup.max_iterations):
        kind, how = "looped", f"The agent had not finished after {most} iterations."
    else:
        return state
    verdict = scenario.check(state.world, state.blocks)
    if verdict.outcome == "failed" and not verdict.kind:
        verdict = replace(verdict, kind=kind, reason=f"{verdict.reason} {how}")
    return state.ended(verdict)
