"""Cues. A cue ends a small model's wall and names the next step, using no word of the task."""

import re
from collections.abc import Sequence

from course.lib.digests import digest
from course.wall.blocks import Block

FINISH = 'use the tool "say" to finish'
NO_TOOLS = "answer in words"
NEUTRAL_CUE = re.compile(
    rf"Next step: ({NO_TOOLS}|call [\w.-]+( or call [\w.-]+)*(, or {FINISH})?)\."
)


def cue(steps: Sequence[str], may_finish: bool = False) -> Block:
    """Build a cue. Its id is a digest of its text, so a changed cue is always a new block."""
    finishing = f", or {FINISH}" if may_finish else ""
    text = f"Next step: {' or '.join(steps)}{finishing}."
    return Block(f"cue:{digest(text)}", "cue", text, title="Next step")


def is_advice(block: Block) -> bool:
    """Whether a block tells the agent how to do its task, as a scenario's custom cue may."""
    names_a_step = block.kind == "cue" and block.id.startswith("cue:") and not block.agent
    return block.kind == "advice" or (names_a_step and not NEUTRAL_CUE.fullmatch(block.text))
