"""The ground truth for one step. It is recorded for the meter, and no policy sees it."""

from collections.abc import Sequence

from course.agent.state import State
from course.agent.toolbox import definition_id, instruction_id
from course.wall.blocks import Block
from course.wall.transcript import Need


def needs_of(
    state: State, closing: Sequence[Block], decision: Sequence[Block] = ()
) -> tuple[Need, ...] | None:
    """An agent that skips ahead needed what its own step requires, not the one that it skipped."""
    scenario, agent = state.setup.scenario, state.agent
    if scenario.needs is None:
        return None
    context, names = state.context, {block.tool for block in decision}
    expected = [tool for tool in agent.tools if tool.applies(tool.subject(context))]
    called = [tool for tool in agent.tools if tool.name in names]
    tools = expected if all(tool in expected for tool in called) else called
    return (
        Need("The instruction", instruction_id(agent)),
        *(Need(block.label, block.key) for block in (*state.requests, *closing)),
        *(Need(f"The tool {tool.name}", definition_id(agent, tool)) for tool in tools),
        *scenario.needs(state.world, state.frames[-1].agent, (*state.blocks, *decision)),
    )
