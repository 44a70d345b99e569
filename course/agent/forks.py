"""Going back to an iteration of a run, to change something and go on from there."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Literal

from course.agent import loop, toolbox
from course.agent.models import Model
from course.agent.policy_tools import supplied_by
from course.agent.scenario import Tool
from course.agent.state import Arm, Setup, State
from course.lib.errors import BadInputError
from course.wall.blocks import Block
from course.wall.policy import Policy

Action = Literal["remove", "restore", "move", "repeat"]
RULE_FOR: dict[Action, str] = {
    "remove": "never",
    "restore": "pin",
    "move": "place_last",
    "repeat": "repeat_last",
}


def rewind(state: State, number: int) -> State:
    """The state just before iteration `number`. No tool runs again."""
    if not 1 <= number <= len(state.checkpoints):
        raise BadInputError(f"This run has iterations 1 to {len(state.checkpoints)}, not {number}.")
    world = dict(state.world)
    for checkpoint in reversed(state.checkpoints[number - 1 :]):
        world |= checkpoint.overwritten
    blocks = state.transcript.blocks[: checkpoint.blocks]
    transcript = replace(state.transcript, blocks=blocks, iterations=(), verdict=None, exhibit={})
    taken = state.steps_before + number - 1
    return State(state.setup, world, transcript, checkpoint.frames, checkpoint.steps, taken)


def fork(
    before: State, setup: Setup, actions: Mapping[str, Action], texts: Mapping[str, str]
) -> State:
    """Change a rewound state. An action becomes a rule of the policy, so it holds on every call."""
    policy = _with_rules(setup.arm.policy, actions)
    setup = replace(setup, arm=Arm.of(setup.scenario, policy, setup.arm.formulation))
    blocks = before.transcript.blocks
    if _equipment(setup) != _equipment(before.setup):
        blocks = toolbox.refit(before, setup)
    for block in before.blocks:
        if changes := _edits(block, actions.get(block.key), texts.get(block.key)):
            blocks += (block.revised(len(blocks), **changes),)
    fresh = loop.start(setup).transcript
    title = f"{fresh.title}, forked at iteration {before.steps_before + 1}"
    return replace(before, setup=setup, transcript=replace(fresh, title=title, blocks=blocks))


def _equipment(setup: Setup) -> tuple[Model, tuple[Tool, ...]]:
    return setup.model, supplied_by(setup.arm.policy)


def _with_rules(policy: Policy, actions: Mapping[str, Action]) -> Policy:
    """A block's new action replaces whatever an earlier fork said of it."""
    rules = {
        rule: [
            *(selector for selector in getattr(policy, rule) if selector not in actions),
            *(id for id, chosen in actions.items() if chosen == action),
        ]
        for action, rule in RULE_FOR.items()
    }
    return policy.changed(**rules)


def _edits(block: Block, action: Action | None, text: str | None) -> dict[str, str | None]:
    if text is not None:  # What was typed is what the model reads, whichever rendering is chosen.
        enhanced = text if block.enhanced else None
        return {"text": text, "enhanced": enhanced, "brief": None, "summary": None}
    return {"brief": None} if action == "restore" and block.brief else {}
