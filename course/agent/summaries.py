"""Summarising a document is an iteration like any other, so its cost counts toward the run.

A copy of the document with its summary supersedes it, and serves every later wall of every agent.
"""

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
    parts = [block for block in state.blocks if document in (block.key, block.parent)]
    wall = assemble([*parts, CUE], Policy(budget=state.policy.limit), agent=AGENT)
    return Iteration(
        wall,
        AGENT,
        tuple(Need(block.label, block.key) for block in (*parts, CUE)),
        protocol=state.setup.model.protocol,
        parameters=state.setup.parameters,
        purpose="summary",
    )


def keep(state: State, iteration: Iteration, reply: Reply) -> State:
    """Supersede the document with a copy that carries the reply as its summary."""
    read = {need.block for need in iteration.needs or ()}
    head = next(b for b in state.blocks if b.key in read and b.parent not in read)
    summary = f"{head.label}, in summary: {reply.text.strip()}"
    return state.with_blocks(head.revised(len(state.transcript.blocks), summary=summary))
