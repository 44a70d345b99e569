"""What a fork changed, read from its first wall and the original's."""

from collections.abc import Iterator

from course.agent.loop import next_iteration
from course.agent.state import State
from course.wall import meter
from course.wall.blocks import Placement
from course.wall.budget import BudgetError


def changes(original: State, fork: State) -> list[str]:
    was, now = original.setup, fork.setup
    lines = []
    if was.model != now.model:
        lines.append(f"The model is {now.model.title}, not {was.model.title}.")
    if was.arm.policy.name != now.arm.policy.name:
        lines.append(f"The policy is {now.arm.policy.name}, not {was.arm.policy.name}.")
    at = fork.steps_before - original.steps_before
    if at >= len(original.transcript.iterations):  # The original was re-recorded, and is shorter.
        return lines
    if now.runs_code and not fork.transcript.iterations:  # Reading a trial never runs code.
        return [*lines, "Its first wall will be compared once the model has answered it."]
    before = original.transcript.iterations[at]
    try:
        after = next(iter(fork.transcript.iterations), None) or next_iteration(fork)
    except BudgetError:  # No wall fits the budget. The fork's verdict already says so.
        return lines
    return [
        *lines,
        *_differences(
            meter.change(before.wall, after.wall), before.wall.tokens - after.wall.tokens
        ),
    ]


def _differences(change: meter.Change, saved: int) -> Iterator[str]:
    yield from (f"Removed: {_name(placement)}." for placement in change.left)
    for placement in change.entered:
        verb = placement.reason.capitalize() if placement.repeated else "Added"
        yield f"{verb}: {_name(placement)}."
    for placement in change.altered:
        is_edited = placement.block.supersedes and placement.rendering != "masked"
        how = "edited or restored" if is_edited else placement.reason
        yield f"Changed: {_name(placement)} ({how})."
    if saved:
        yield f"The wall has {abs(saved):,} {'fewer' if saved > 0 else 'more'} tokens."


def _name(placement: Placement) -> str:
    block = placement.block
    if block.kind == "assistant":
        return f"the agent’s words “{block.text[:60]}”"
    return block.label[:90]
