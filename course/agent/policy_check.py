"""Finding the names in a policy that nothing in a scenario answers to."""

import re

from course.agent import loop
from course.agent.state import ANSWER_ID, Setup
from course.wall.policy import unmatched

MADE_IN_A_RUN = re.compile(rf"(call|result|reply)-[\d.]+|(brief-|cue:|advice:).+|{ANSWER_ID}")


def warnings_for(setup: Setup) -> list[str]:
    """These are not errors, as one policy can serve several scenarios."""
    blocks = loop.start(setup).blocks
    return unmatched(setup.arm.policy, blocks, setup.scenario.name, also=MADE_IN_A_RUN)
