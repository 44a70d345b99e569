"""What a policy would have made of a transcript's walls, had the decisions stayed the same."""

from dataclasses import dataclass, replace

from course.wall.assemble import assemble
from course.wall.meter import measure
from course.wall.policy import Policy
from course.wall.tokens import count_tokens
from course.wall.transcript import Transcript

MOST_WALLS = 60


@dataclass(frozen=True)
class Saving:
    before: int
    after: int
    missing: int
    """Needed things that the policy would have kept off a wall."""
    is_estimate: bool

    @property
    def saved(self) -> int:
        return self.before - self.after


def replay(transcript: Transcript, policy: Policy) -> Saving:
    """A long log is sampled evenly, with every iteration that someone has marked."""
    iterations = transcript.iterations
    stride = max(1, -(-len(iterations) // MOST_WALLS))
    counts = {
        p.block.text: p.tokens for p in iterations[-1].wall.placements if p.text == p.block.text
    }
    before = after = missing = 0
    for index, iteration in enumerate(iterations):
        if index % stride and not iteration.needs:
            continue
        blocks = [placement.block for placement in iteration.wall.placements]
        task = " ".join(block.text for block in blocks if block.kind == "user")
        wall = assemble(
            blocks,
            policy,
            task=task,
            agent=iteration.agent,
            count=lambda text: counts.get(text) or count_tokens(text),
        )
        if not index % stride:
            before, after = before + iteration.wall.tokens, after + wall.tokens
        if iteration.needs:
            missing += len(measure(transcript, replace(iteration, wall=wall)).missing)
    total = transcript.tokens_read
    return Saving(total, round(total * after / before) if before else 0, missing, stride > 1)
