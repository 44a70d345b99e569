"""Code, marked by hidden tests. A submission's result is its count for each version of them."""

import logging
from collections.abc import Iterator

from course.exercises.kinds.base import AnswerForm, Kind
from course.exercises.models import Assignment, Submission
from course.exercises.runner import failed_cases
from course.lib.errors import BadInputError
from course.lib.sandbox import MAX_CODE
from course.lib.wording import counted
from course.markup.lesson import Exercise
from course.site.form_fields import TextField
from course.wall.wire import Json

NOT_MARKED = (
    "The hidden tests could not be run, through no fault in this code. "
    "It is handed in, and has no score until they are run again."
)
logger = logging.getLogger(__name__)


class CodeForm(AnswerForm):
    code = TextField()


class Code(Kind):
    name = "code"
    form = CodeForm
    marks_itself = has_one_key = True

    def fields(self, exercise: Exercise, assignment: Assignment, answers: Json) -> Json:
        assert exercise.assessment is not None
        return {
            "code": answers.get("code") or exercise.assessment.starter,
            "listing": exercise.assessment.listing.html,
            "visible": len(exercise.assessment.visible),
            "hidden": len(exercise.assessment.hidden),
        }

    def check(self, exercise: Exercise, submission: Submission) -> Json:
        assessment, code = exercise.assessment, submission.answers.get("code", "")
        assert assessment is not None
        if len(code) > MAX_CODE:
            raise BadInputError(f"The code is over the limit of {MAX_CODE:,} characters.")
        try:
            failed = failed_cases(code, assessment.hidden)
            # A test that the worked answer fails too is at fault itself, and must cost nobody.
            is_sound = not failed_cases(assessment.solution, failed)
        except Exception:  # Whatever broke, the work is still handed in.
            logger.exception("The hidden tests of %s could not be run", exercise.id)
            return {}
        if not is_sound:
            logger.error("The worked answer of %s fails a hidden test. Run lint.", exercise.id)
            return {}
        total = len(assessment.hidden)
        return {assessment.version: {"passed": total - len(failed), "of": total}}

    def is_unchecked(self, prompt: Json, submission: Submission) -> bool:
        return "tests" in prompt["key"] and prompt["key"]["tests"] not in submission.result

    def share_right(self, prompt: Json, submission: Submission) -> float | None:
        count = _count(prompt, submission)
        return count["passed"] / count["of"] if count else None

    def check_summary(self, prompt: Json, submission: Submission) -> str:
        count = _count(prompt, submission)
        return (
            f"It passed {count['passed']} of {counted(count['of'], 'hidden test')}."
            if count
            else ""
        )

    def check_error(self, submission: Submission) -> str:
        return "" if submission.result else NOT_MARKED

    def mistakes(self, submission: Submission) -> Iterator[str]:
        if self.share_right(submission.prompt, submission) not in (None, 1):
            yield "handed in code that fails a hidden test"


def _count(prompt: Json, submission: Submission) -> Json | None:
    """Its count under the prompt's tests. Until those are run on it, its first count stands."""
    counts: dict[str, Json] = submission.result
    return counts.get(prompt["key"].get("tests")) or next(iter(counts.values()), None)
