"""What a search will take, said before it starts."""

from math import ceil, log2

from course.agent.embedded import speed
from course.agent.estimate import WRITTEN_PER_ITERATION
from course.lib.wording import counted, dollars
from course.wall.pricing import Price
from course.why.search.evidence import STEADY_REPEATS
from course.why.search.question import Question

CALLS_TO_CONFIRM = 15
"""What one cause takes beside the halving, as benchmarks/why.py measures on a steady model."""


def estimate(question: Question, limit: int, price: Price | None) -> str:
    """Describe the case of one cause and a steady model, and the worst case."""
    each = ceil(log2(len(question.lines) + 1)) + CALLS_TO_CONFIRM
    calls = min(limit, STEADY_REPEATS + each * (2 if question.before else 1))
    tokens, file = question.iteration.wall.tokens, question.model.file
    count = f"About {calls} calls for one cause and a steady model, and at most {limit}"
    if calls == limit:
        count = f"At most {counted(limit, 'call')}, which may be too few to finish"
    size = f"{count}. Each reads up to {tokens:,} tokens."
    if file and (measured := speed.speed_of(file)):
        # The prompt cache holds the start of most walls, and the whole of a repeated one.
        usual = calls * measured.seconds_for(tokens // 4, WRITTEN_PER_ITERATION)
        worst = limit * measured.seconds_for(tokens, WRITTEN_PER_ITERATION)
        minutes = f"about {ceil(usual / 60)} min, or {ceil(worst / 60)} at worst"
        return f"{size} It is free, and takes {minutes}."
    if file:
        return f"{size} It is free. This machine is not yet timed, and a call may take minutes."
    if price is None:
        return f"{size} The price of this model is unknown."
    one = price.of(tokens, WRITTEN_PER_ITERATION)
    return f"{size} That is about {dollars(calls * one)}, or {dollars(limit * one)} at the limit."
