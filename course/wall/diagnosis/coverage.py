"""How far a log's walls can be trusted: what the provider counted, and what was compacted."""

from dataclasses import dataclass

from course.wall.growth import Step
from course.wall.transcript import Iteration, Transcript

TOKENIZER_GAP = 0.15
"""A gap up to this share of the reported tokens is put down to tokenizers and message framing."""


@dataclass(frozen=True)
class Coverage:
    """Our count beside the provider's, over the calls for which it reported one."""

    calls: int
    counted: int
    reported: int
    cached: int
    not_logged: int


@dataclass(frozen=True)
class Compaction:
    iteration: int
    """The first iteration on the smaller wall."""
    before: int
    after: int


def coverage_of(transcript: Transcript) -> Coverage | None:
    calls = [
        (it.wall.tokens, it.reply.prompt_tokens, it.reply.cached_tokens, not_logged(transcript, it))
        for it in transcript.iterations
        if it.reply and it.reply.prompt_tokens is not None
    ]
    return Coverage(len(calls), *map(sum, zip(*calls, strict=True))) if calls else None


def not_logged(transcript: Transcript, iteration: Iteration) -> int:
    """The tokens that a provider reported and a log does not hold. Our own records hold all."""
    reported = (iteration.reply and iteration.reply.prompt_tokens) or 0
    gap = reported - iteration.wall.tokens
    return gap if transcript.origin.kind == "imported" and gap > reported * TOKENIZER_GAP else 0


def compactions_in(steps: list[Step]) -> list[Compaction]:
    return [
        Compaction(step.number, step.previous.iteration.wall.tokens, step.iteration.wall.tokens)
        for step in steps
        if step.previous and is_compacted(step.iteration)
    ]


def is_compacted(iteration: Iteration) -> bool:
    return any("compact" in omission.reason for omission in iteration.wall.left_out)
