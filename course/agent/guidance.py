"""All that the harness says to an agent: the cue, declared advice, and one answer to a question."""

from collections.abc import Sequence

from course.agent.scenario import Tool
from course.agent.state import ANSWER_ID, State
from course.lib.digests import digest
from course.wall import cues
from course.wall.blocks import Block

ANSWER = "I cannot answer questions now. Use your own judgment, and go on."


def closing_blocks(state: State, tools: Sequence[Tool]) -> list[Block]:
    """The advice and the cue that end the wall, when these tools apply."""
    blocks = []
    advice = " ".join(filter(None, (state.agent.advice, *(tool.advice for tool in tools))))
    if advice and state.policy.advice:
        blocks.append(Block(f"advice:{digest(advice)}", "advice", advice, title="Advice"))
    if state.setup.model.protocol == "constrained":
        blocks.append(_cue(state, tools))
    return blocks


def answer_to(words: str, state: State) -> Block | None:
    """The user's fixed reply to a question. It is given once a run, the same in every arm."""
    was_answered = any(block.key == ANSWER_ID for block in state.blocks)
    if was_answered or not state.agent.tools or not words.rstrip().endswith("?"):
        return None
    return Block(ANSWER_ID, "user", ANSWER, title="The user's fixed reply", agent=state.agent.name)


def _cue(state: State, tools: Sequence[Tool]) -> Block:
    if not tools:
        return cues.cue([state.agent.cue or cues.NO_TOOLS])
    is_scenarios_own = any(tool.cue for tool in tools)
    steps = [tool.cue or f"call {tool.name}" for tool in tools]
    return cues.cue(steps, may_finish=not is_scenarios_own and _may_finish(state))


def _may_finish(state: State) -> bool:
    """Whether the agent has acted, and only its own words can end its turn."""
    has_acted = any(b.kind == "call" and b.agent == state.agent.name for b in state.blocks)
    is_last = state.agent.name == state.agents[-1].name
    return has_acted and not (is_last and state.setup.scenario.ends_by_itself)
