"""How each wall follows from the one before it.

A long log holds thousands of walls of thousands of blocks. Whatever reads only each wall's `added`
and `dropped` placements takes time in proportion to the log, and not to its square.
"""

from collections.abc import Sequence
from dataclasses import dataclass

from course.wall.blocks import Placement
from course.wall.prefix import same_text_start, tokens_of_first
from course.wall.transcript import Iteration, Transcript


@dataclass(frozen=True, slots=True, eq=False, repr=False)
class Step:
    """One iteration, beside the same agent's previous one."""

    number: int
    iteration: Iteration
    previous: "Step | None"
    carried: int
    """How many leading placements read the same on both walls."""

    @property
    def added(self) -> Sequence[Placement]:
        return self.iteration.wall.placements[self.carried :]

    @property
    def dropped(self) -> Sequence[Placement]:
        """The previous wall from the first change on. Some of it may be `added` again."""
        return self.previous.iteration.wall.placements[self.carried :] if self.previous else ()

    @property
    def carried_tokens(self) -> int:
        return tokens_of_first(self.iteration.wall.placements, self.carried)


def steps_of(transcript: Transcript) -> list[Step]:
    steps = []
    latest: dict[tuple[str, str], Step] = {}
    for number, iteration in enumerate(transcript.iterations, 1):
        conversation = (iteration.agent, iteration.purpose)
        previous = latest.get(conversation)
        before = previous.iteration.wall.placements if previous else ()
        carried = same_text_start(before, iteration.wall.placements)
        latest[conversation] = Step(number, iteration, previous, carried)
        steps.append(latest[conversation])
    return steps
