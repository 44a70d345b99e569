"""What was on the wall for nothing: old, repeated and outdated results, and tools never called."""

from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterator
from itertools import pairwise

from course.lib.wording import counted
from course.wall.blocks import Block
from course.wall.diagnosis.findings import Finding, some_of, title_of
from course.wall.diagnosis.weights import Weight
from course.wall.policy import Policy
from course.wall.repeats import SHORTEST_REPEAT

FEWEST_CALLS = 10
"""In a shorter run, no result is old."""
LEAST_OLD_SHARE = 0.25


def old_results(weights: list[Weight], patience: int) -> Iterator[Finding]:
    """Results that each weigh little, and together take up much of the reading."""
    old = [w for w in weights if w.block.kind == "result" and w.calls > patience]
    tokens = sum(weight.total - weight.size * patience for weight in old)
    is_long = any(weight.calls >= FEWEST_CALLS for weight in old)
    if is_long and tokens >= LEAST_OLD_SHARE * sum(weight.total for weight in weights):
        tools = Counter[str]()
        for weight in old:
            tools[weight.block.tool or weight.block.label] += weight.total
        yield Finding(
            "old-results",
            f"{counted(len(old), 'result')} stayed for more than {counted(patience, 'call')}",
            f"From {some_of([name for name, _ in tools.most_common()])}",
            tokens,
            old[0].first,
            old[0].block.key,
            (Policy(mask_after=patience),),
        )


def repeated_results(weights: list[Weight], calls: dict[str, Block]) -> Iterator[Finding]:
    """Results that arrived while an identical one was still on the wall."""
    pairs = list(_overlapping(weights, lambda block: (block.tool, block.text)))
    if pairs:
        worst = max((later for _, later in pairs), key=lambda weight: weight.total)
        yield Finding(
            "repeated",
            f"{counted(len(pairs), 'result')} repeated an earlier one word for word",
            f"The costliest: {title_of(worst.block, calls)}",
            sum(_tokens_together(later, earlier, later) for earlier, later in pairs),
            worst.first,
            worst.block.key,
            (Policy(mask_repeats=True),),
        )


def superseded_results(weights: list[Weight], calls: dict[str, Block]) -> Iterator[Finding]:
    """Results that stayed after the same call had been given a different answer."""

    def call_of(block: Block) -> Hashable:
        return (block.tool, calls[block.parent].text) if block.parent in calls else block.key

    pairs = [(a, b) for a, b in _overlapping(weights, call_of) if a.block.text != b.block.text]
    if pairs:
        worst, newer = max(pairs, key=lambda pair: _tokens_together(pair[0], *pair))
        tools = {earlier.block.tool for earlier, _ in pairs}
        yield Finding(
            "superseded",
            f"{counted(len(pairs), 'result')} stayed after the same call was answered again",
            f"The costliest: {title_of(worst.block, calls)}",
            sum(_tokens_together(earlier, earlier, later) for earlier, later in pairs),
            newer.first,
            worst.block.key,
            (Policy(supersede=tuple(sorted(tools))),),
        )


def never_called(weights: list[Weight], calls: dict[str, Block]) -> set[str]:
    """The names of the tools that were defined and never called."""
    # The Responses API logs a call to its own web_search as a web_search_call.
    called = {call.tool for call in calls.values()}
    called |= {name.removesuffix("_call") for name in called}
    return {weight.block.tool for weight in weights if weight.block.kind == "tool"} - called - {""}


def unused_tools(weights: list[Weight], names_unused: set[str]) -> Iterator[Finding]:
    unused = [w for w in weights if w.block.kind == "tool" and w.block.tool in names_unused]
    if unused:
        unused.sort(key=lambda weight: -weight.total)
        names = list(dict.fromkeys(weight.block.tool for weight in unused))
        yield Finding(
            "unused-tools",
            f"{counted(len(names), 'tool')} defined and never called",
            some_of(names),
            sum(weight.total for weight in unused),
            unused[0].first,
            unused[0].block.key,
            (Policy(hide_tools=tuple(sorted(names))),),
        )


def _overlapping(
    weights: list[Weight], identity: Callable[[Block], Hashable]
) -> Iterator[tuple[Weight, Weight]]:
    """Yield each result with the next of the same identity, if the two shared a wall."""
    groups: defaultdict[Hashable, list[Weight]] = defaultdict(list)
    for weight in weights:
        if weight.block.kind == "result" and len(weight.block.text) >= SHORTEST_REPEAT:
            groups[weight.block.agent, identity(weight.block)].append(weight)
    for group in groups.values():
        yield from ((a, b) for a, b in pairwise(group) if b.first <= a.last)


def _tokens_together(result: Weight, earlier: Weight, later: Weight) -> int:
    """The tokens of one of two results that were read while both were on the wall."""
    calls = min(earlier.last, later.last) - later.first + 1
    return min(result.size * calls, result.total)
