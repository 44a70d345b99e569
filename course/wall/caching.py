"""The rules that keep a wall's start the same on every call, for the sake of a prompt cache."""

from collections.abc import Iterator
from dataclasses import replace

from course.wall.policy import Policy
from course.wall.slots import Slot


def steady(slots: list[Slot], policy: Policy) -> None:
    """Apply the policy's `sort_tools` and `move_lines_last` rules."""
    if policy.sort_tools:
        places = [index for index, slot in enumerate(slots) if slot.block.kind == "tool"]
        tools = sorted((slots[index] for index in places), key=lambda slot: slot.block.tool)
        for index, slot in zip(places, tools, strict=True):
            slots[index] = slot
    if policy.move_lines_last:
        slots += list(_move_lines(slots, policy.move_lines_last))


def _move_lines(slots: list[Slot], starts: tuple[str, ...]) -> Iterator[Slot]:
    """Take the chosen lines out of the instructions and the task, and yield a slot for them."""
    task = next((slot for slot in slots if slot.block.kind == "user"), None)
    for slot in slots:
        if not (slot.block.kind == "instruction" or slot is task) or not slot.admitted:
            continue
        staying: list[str] = []
        moving: list[str] = []
        for line in slot.text.split("\n"):
            (moving if line.lstrip().startswith(starts) else staying).append(line)
        if moving and not slot.repeated:
            moved = "\n".join(moving)
            reason = "lines moved last"
            yield replace(slot, rewritten=moved, repeated=True, keeps_order=False, reason=reason)
            slot.rewritten = "\n".join(staying)
            slot.admitted = bool(slot.rewritten.strip())
            slot.note("some lines moved last")
