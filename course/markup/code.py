"""The `code` block: starter code, visible tests, hidden tests and a worked answer."""

from dataclasses import replace

from course.lib.errors import BadInputError
from course.markup.cases import CaseError, read_cases
from course.markup.exercises import ExerciseOptions, exercise_from
from course.markup.lesson import Assessment, Exercise
from course.markup.passages import code_passage
from course.markup.raw_block import RawBlock

PARTS = ("starter", "tests", "hidden", "answer")


def code(block: RawBlock) -> Exercise | None:
    body, inner = block.contents(*PARTS)
    exercise = exercise_from(block, block.options(ExerciseOptions), body, inner.get("answer"))
    if missing := [f'"/// {name}"' for name in PARTS if name not in inner]:
        raise BadInputError(f"A code exercise needs these inside it: {', '.join(missing)}.")
    try:
        starter, tests, hidden, answer = (_fenced_code(inner[name]) for name in PARTS)
        visible_cases, helpers = read_cases(*tests)
        hidden_cases, _ = read_cases(*hidden, helpers)
    except CaseError as error:
        block.source.error(error.line, str(error))
        return None
    listing = code_passage(tests[0], "python")
    assessment = Assessment(*starter, answer[0], listing, visible_cases, hidden_cases)
    return replace(exercise, assessment=assessment)


def _fenced_code(block: RawBlock) -> tuple[str, int]:
    """The code of the block's first fence, and the line where that code starts."""
    found = list(block.nodes())
    fences = [node for node in found if node.tree.type == "fence"]
    if not fences or (len(found) > 1 and block.name != "answer"):
        message = f"The {block.name} block must hold its code in one ```python fence."
        raise CaseError(block.line, message)
    return fences[0].tree.content, fences[0].line + 1
