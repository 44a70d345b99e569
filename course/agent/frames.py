"""Whose turn it is: agents that follow one another, and helpers that a tool calls on."""

from collections.abc import Mapping
from dataclasses import replace

from course.agent import toolbox
from course.agent.scenario import Delegation, Result
from course.agent.state import Frame, State
from course.wall.blocks import Block


def brief_next(state: State, words: str) -> State | None:
    """Give the turn to the formulation's next agent, if there is one."""
    names = [agent.name for agent in state.agents]
    later = names[names.index(state.agent.name) + 1 :]
    if not later:
        return None
    brief = _brief(state.agent.name, later[0], words)
    return replace(state, frames=(Frame(later[0]),)).with_blocks(brief)


def delegate(state: State, delegations: Mapping[str, Delegation]) -> State:
    """Start a helper for each call, on a wall of its own. The first call's helper acts first."""
    sender, added = state.agent.name, []
    for call, delegation in delegations.items():
        instance = 1
        while any(b.agent == Frame(delegation.agent, instance).name for b in state.blocks):
            instance += 1
        frame = Frame(delegation.agent, instance, call)
        equipment = toolbox.equip([state.agent_of(frame)], state.setup)
        state = state.with_blocks(*equipment, _brief(sender, frame.name, delegation.brief))
        added.append(frame)
    return replace(state, frames=(*state.frames, *reversed(added)))


def report_back(state: State, words: str) -> State:
    """End a helper's frame. Its words become the result of the call that started it."""
    call = next(block for block in state.blocks if block.key == state.frames[-1].parent_call)
    report = toolbox.result_block(call, Result(words))
    return replace(state, frames=state.frames[:-1]).with_blocks(report)


def _brief(sender: str, receiver: str, words: str) -> Block:
    title = f"Brief from the {sender}"
    return Block(f"brief-{receiver}", "user", f"{title}: {words}", title=title, agent=receiver)
