"""The ground truth for one step. It is recorded for the meter, and no policy sees it."""

from collections.abc import Sequence

from course.agent.state import State
from course.agent.toolbox import definition_id, instruction_id
from course.wall.blocks import Block
from course.wall.transcript import Need


def needs_of(state: State, cue: Sequence[Block]) -> tuple[Need, ...] | None:
    scenario, agent = state.setup.scenario, state.agent
    if scenario.needs is None:
        return None
    asked = (b for b in state.blocks if b.kind == "user" and b.agent in ("", agent.name))
    usable = (tool for tool in agent.tools if tool.applies(state.world))
    return (
        Need("The instruction", instruction_id(agent)),
        *(Need(block.label, block.id) for block in (*asked, *cue)),
        *(Need(f"The tool {tool.name}", definition_id(agent, tool)) for tool in usable),
        *scenario.needs(state.world, agent.name, state.blocks),
    )
