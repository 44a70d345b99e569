"""The last line of a small model's wall: it names the next step, and holds no word of the task."""

import re
from collections.abc import Sequence

from course.lib.digests import digest
from course.wall.blocks import Block

FINISH = 'use the tool "say" to finish'
NO_TOOLS = "answer in words"
PLAIN = re.compile(rf"Next step: ({NO_TOOLS}|call [\w.-]+( or call [\w.-]+)*(, or {FINISH})?)\.")


def cue(steps: Sequence[str], may_finish: bool = False) -> Block:
    """The id follows the text, so a cue that changes is always a new block."""
    finishing = f", or {FINISH}" if may_finish else ""
    text = f"Next step: {' or '.join(steps)}{finishing}."
    return Block(f"cue:{digest(text)}", "cue", text, title="Next step")


def is_advice(block: Block) -> bool:
    """Whether a block tells the agent how to do its task. A scenario's own cue may do that."""
    names_a_step = block.kind == "cue" and block.id.startswith("cue:") and not block.agent
    return block.kind == "advice" or (names_a_step and not PLAIN.fullmatch(block.text))
