"""Stepping through code: which lines are highlighted at each step."""

import re
from collections.abc import Iterator, Sequence

from course.lib.errors import BadInputError
from course.markup.heights import text_of_code
from course.markup.lesson import Highlights, Passage
from course.markup.partition import Item, partition

LONGEST_WITHOUT_STEPS = 8
LINES_IN_A_STEP = 7
MAX_DEPTH = 8
MID_STATEMENT_COST = 10**8
RANGE = re.compile(r"(\d{1,7})(?: ?[-–] ?(\d{1,7}))?")
CLAUSE = re.compile(r"(?:\} ?)?(?:elif|else|except|catch|finally|case)\b")
CLOSES = re.compile(r"[)\]}.{]|</|(?:end|fi|done|esac)\b")
INTRODUCES = re.compile(r"(?:@|#|//|--).*|.*[:{(\[\\]")


def read_highlights(written: str, line_count: int) -> Highlights:
    """Slidev's notation: "1-3|5,7|all" is three steps."""
    return tuple(
        frozenset(n for part in step.split(",") for n in _lines(part.strip(), line_count))
        for step in written.strip("{} ").split("|")
    )


def highlights_of(passage: Passage) -> Highlights:
    """The author's steps. Failing those, long code is shown whole and then a stretch at a time."""
    if passage.highlights or passage.kind != "code" or len(passage.parts) <= LONGEST_WITHOUT_STEPS:
        return passage.highlights
    numbers = range(1, len(passage.parts) + 1)
    costs = _break_costs([text_of_code(part) for part in passage.parts])
    stretches = partition([Item(1, cost) for cost in costs], LINES_IN_A_STEP)
    return (frozenset(numbers), *(frozenset(numbers[stretch]) for stretch in stretches))


def _lines(written: str, line_count: int) -> range:
    if written.lower() in ("all", "*", "none"):
        return range(1, 1 if written.lower() == "none" else line_count + 1)
    if not (found := RANGE.fullmatch(written)):
        raise BadInputError(f'Expected lines to highlight, like "1-3|5,7|all", not "{written}".')
    first, last = int(found[1]), int(found[2] or found[1])
    if not 1 <= first <= last <= line_count:
        raise BadInputError(f'Cannot highlight "{written}": the code has lines 1-{line_count}.')
    return range(first, last + 1)


def _break_costs(lines: Sequence[str]) -> Iterator[float]:
    """A step best starts after a blank line, and next best at the least indented statement."""
    indents = [len(line) - len(line.lstrip()) for line in lines]
    depths = {indent: depth for depth, indent in enumerate(sorted(set(indents)))}
    before, in_string = "", False
    for line, indent in zip(map(str.strip, lines), indents, strict=True):
        is_clause = bool(CLAUSE.match(line))
        continues = not is_clause and (CLOSES.match(line) or INTRODUCES.fullmatch(before))
        if in_string or continues or not line or line.startswith(('"""', "'''")):
            yield MID_STATEMENT_COST
        else:
            # Two cuts at one depth cost less than one at an `else` or a level deeper.
            cost = 4 * 5 ** min(depths[indent], MAX_DEPTH)
            yield cost * (4 if is_clause else 1) + 12 * bool(before)
        in_string ^= (line.count('"""') + line.count("'''")) % 2 == 1
        before = line
