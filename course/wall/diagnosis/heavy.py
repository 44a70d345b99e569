"""The heaviest blocks, and the rules that would lighten each."""

from course.lib.wording import counted
from course.wall.blocks import Block
from course.wall.diagnosis.findings import Finding, title_of
from course.wall.diagnosis.weights import Weight
from course.wall.policy import Policy

SHORTEST_LONG_REPLY = 200
"""Whole decisions are not forgotten for the sake of a reply with fewer tokens."""
PINNED = "It is pinned. Fork a decision without it, then shorten it at its source."
ADVICE = {
    "instruction": PINNED,
    "user": PINNED,
    "tool": "The agent uses this tool. Shorten its description.",
    "result": "It stayed too briefly to mask, so have the tool return less.",
}


def finding_for(
    weight: Weight, calls: dict[str, Block], unused_tools: set[str], patience: int
) -> Finding:
    block = weight.block
    return Finding(
        "heavy",
        title_of(block, calls),
        f"{counted(weight.size, 'token')} × {counted(weight.calls, 'call')}",
        weight.total,
        weight.first,
        block.key,
        _rules(weight, unused_tools, patience),
        ADVICE.get(block.kind, "No rule shortens just this."),
        cached=weight.cached,
    )


def patience_for(iterations: int) -> int:
    """How many calls a result may stay for. A longer task looks further back."""
    return 1 if iterations <= 6 else 3 if iterations <= 30 else 10


def _rules(weight: Weight, unused_tools: set[str], patience: int) -> tuple[Policy, ...]:
    """The rules that would act on this very block, and not only on others of its kind."""
    block = weight.block
    match block.kind:
        case "result" if weight.calls > patience:
            masking = Policy(mask_after=patience, mask_only=(block.tool,) if block.tool else ())
            return (Policy(results="brief"), masking) if block.brief else (masking,)
        case "call" | "assistant" if weight.calls > 2 * patience:
            return (Policy(keep_last=2 * patience),) if weight.size >= SHORTEST_LONG_REPLY else ()
        case "tool" if block.tool in unused_tools:
            return (Policy(hide_tools=(block.tool,)),)
        case "document":
            return (Policy(documents=1, chapters=1),)
        case "fragment":
            return (Policy(fragments=5),)
    return ()
