"""Summarising a document is an iteration like any other, so its cost counts toward the run.

The summary stays on the document's block, and serves every later wall of every agent.
"""

from dataclasses import replace

from course.agent.state import State
from course.wall.assemble import assemble
from course.wall.blocks import Block
from course.wall.policy import Policy
from course.wall.transcript import Iteration, Need, Reply

AGENT = "summariser"
CUE = Block(
    "cue:summarise",
    "cue",
    "Summarise the document above in one sentence.",
    title="Request for a summary",
    agent=AGENT,
)


def iteration_for(state: State, document: str) -> Iteration:
    parts = [block for block in state.blocks if document in (block.id, block.parent)]
    wall = assemble([*parts, CUE], Policy(budget=state.setup.arm.policy.limit), agent=AGENT)
    needs = tuple(Need(block.label, block.id) for block in (*parts, CUE))
    setup = state.setup
    return Iteration(wall, AGENT, needs, protocol=setup.model.protocol, parameters=setup.parameters)


def keep(state: State, iteration: Iteration, reply: Reply) -> State:
    read = {need.block for need in iteration.needs or ()}
    blocks = tuple(
        replace(block, summary=f"{block.label}, in summary: {reply.text.strip()}")
        if block.kind == "document" and block.id in read and block.parent not in read
        else block
        for block in state.blocks
    )
    return replace(state, transcript=replace(state.transcript, blocks=blocks))
