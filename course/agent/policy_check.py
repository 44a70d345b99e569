"""Finding the names in a policy that match nothing in a scenario."""

import re

from course.agent import loop
from course.agent.state import ANSWER_ID, Setup
from course.wall.policy import unmatched

MADE_IN_A_RUN = re.compile(rf"(call|result|reply)-[\d.]+|(brief-|cue:|advice:).+|{ANSWER_ID}")


def warnings_for(setup: Setup) -> list[str]:
    """A warning for each such name. None is an error, as a policy can serve several scenarios."""
    blocks = loop.start(setup).blocks
    return unmatched(setup.arm.policy, blocks, setup.scenario.name, also=MADE_IN_A_RUN)
