"""The changes that broke the cached prefix. A cache is useless from a wall's first change on."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import takewhile

from course.lib.wording import counted
from course.wall.blocks import CLOSING_KINDS, Block, Placement
from course.wall.diagnosis.findings import Finding, one_line, title_of
from course.wall.growth import Step
from course.wall.policy import Policy
from course.wall.pricing import Price

MAX_CHANGING_LINES = 5
SHORTEST_LINE_START, LONGEST_LINE_START = 4, 40
CAUSES = {
    "lines": ("A changing line", "Move what changes to the end of the wall."),
    "order": ("A new order of the tools", "Define the tools in one order."),
    "tools": ("A change to the tools", "Define the same tools on every call."),
    "edit": ("An edit to an earlier block", "Edit seldom, and many blocks at once."),
    "removal": ("A block’s removal", "Remove seldom, and many blocks at once."),
    "insertion": ("A block put before others", "Add new blocks at the end of the wall."),
}


@dataclass(frozen=True)
class Break:
    step: Step
    cause: str
    detail: str
    lost: int
    """The tokens that both walls held after the change."""
    line_starts: tuple[str, ...] = ()


def cache_breaks(steps: list[Step], calls: dict[str, Block]) -> Iterator[Finding]:
    """Yield one finding for each cause, with its first break as the example."""
    by_cause: defaultdict[str, list[Break]] = defaultdict(list)
    for step in steps:
        if found := _break_at(step, calls):
            by_cause[found.cause].append(found)
    for cause, breaks in by_cause.items():
        (name, advice), first = CAUSES[cause], breaks[0]
        yield Finding(
            "cache-break",
            f"{name} broke the cached prefix on {counted(len(breaks), 'call')}",
            first.detail,
            sum(each.lost for each in breaks),
            first.step.number,
            first.step.added[0].block.key,
            _rules(cause, breaks),
            advice,
        )


def cache_misses(steps: list[Step]) -> Iterator[Finding]:
    """The calls that only added to the wall, and yet were reported to have missed the cache."""
    missed: list[tuple[Step, int]] = []
    is_caching = False
    for step in steps:
        reply, earlier = step.iteration.reply, step.previous and step.previous.iteration.reply
        expected = (earlier.prompt_tokens or 0) if earlier and not step.dropped else 0
        if reply and reply.prompt_tokens:
            expected = min(expected, reply.prompt_tokens)
            if is_caching and expected >= Price.least_cached and reply.cached_tokens < expected / 2:
                missed.append((step, expected - reply.cached_tokens))
            is_caching = is_caching or reply.cached_tokens > 0
    if missed:
        yield Finding(
            "cache-miss",
            f"The provider reported a cache miss on {counted(len(missed), 'call')}",
            "The wall had only grown, as far as the log shows",
            sum(lost for _, lost in missed),
            missed[0][0].number,
            advice="Look for a pause that let the cache expire, or a change that was not logged.",
        )


def _break_at(step: Step, calls: dict[str, Block]) -> Break | None:
    # What is written for one wall comes last on it, and was never expected to be cached.
    before = [p for p in step.dropped if p.block.kind not in CLOSING_KINDS and not p.repeated]
    after = step.added if before else ()
    if not after:
        return None
    was, now = before[0], after[0]
    earlier_texts = {placement.text for placement in before}
    lost = sum(placement.tokens for placement in after if placement.text in earlier_texts)
    if changed := _changed_lines(was, now):
        starts = tuple(_shared_opening(*pair) for pair in changed)
        old, new = (one_line(line, 60) for line in changed[0])
        detail = f"{now.block.label}: “{old}” became “{new}”"
        return Break(step, "lines", detail, lost + now.tokens, starts)
    if not lost:
        return None
    cause, placement = _cause(before, after)
    return Break(step, cause, title_of(placement.block, calls), lost)


def _cause(before: Sequence[Placement], after: Sequence[Placement]) -> tuple[str, Placement]:
    was, now = before[0], after[0]
    stayed = any(placement.text == was.text for placement in after)
    if "tool" in (was.block.kind, now.block.kind):
        old, new = ({p.text for p in wall if p.block.kind == "tool"} for wall in (before, after))
        if old == new:
            return "order" if was.block.kind == now.block.kind else "insertion", now
        return "tools", next(p for p in (*after, *before) if p.text in old ^ new)
    if was.block.key == now.block.key:
        return "edit", was
    is_new = all(placement.text != now.text for placement in before)
    if stayed and is_new:
        return "insertion", now
    return "edit" if is_new and was.block.kind == now.block.kind else "removal", was


def _changed_lines(was: Placement, now: Placement) -> list[tuple[str, str]]:
    """The few lines that differ, if this is the same instruction or task with new values in it."""
    if was.block.kind != now.block.kind or now.block.kind not in ("instruction", "user"):
        return []
    old, new = was.text.split("\n"), now.text.split("\n")
    changed = [(a, b) for a, b in zip(old, new, strict=False) if a != b]
    is_few = len(old) == len(new) and len(changed) <= MAX_CHANGING_LINES
    is_recognisable = all(len(_shared_opening(*pair)) >= SHORTEST_LINE_START for pair in changed)
    return changed if is_few and is_recognisable else []


def _shared_opening(old: str, new: str) -> str:
    """What two versions of a line start with, up to a label's colon or the first digit."""
    letters = zip(old.lstrip()[:LONGEST_LINE_START], new.lstrip(), strict=False)
    shared = "".join(a for a, _ in takewhile(lambda pair: pair[0] == pair[1], letters))
    opening = re.match(r"[^\d:]*:|\D*(?=\d)|\D*\W", shared)
    return opening[0].strip() if opening else ""


def _rules(cause: str, breaks: list[Break]) -> tuple[Policy, ...]:
    if cause == "order":
        return (Policy(sort_tools=True),)
    starts = tuple(dict.fromkeys(start for each in breaks for start in each.line_starts))
    return (Policy(move_lines_last=starts),) if 0 < len(starts) <= MAX_CHANGING_LINES else ()
