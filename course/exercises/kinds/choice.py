"""A choice among options, of which one or several are right."""

from collections.abc import Iterator
from difflib import get_close_matches

from course.exercises.kinds.base import AnswerForm, Kind
from course.exercises.models import Assignment, Submission
from course.markup.lesson import Exercise
from course.site.form_fields import TextListField
from course.wall.wire import Json


class ChoiceForm(AnswerForm):
    chosen = TextListField()

    def clean_chosen(self) -> list[str]:
        return [c.text for c in self.exercise.choices if c.text in self.cleaned_data["chosen"]]


class Choice(Kind):
    name = "choice"
    form = ChoiceForm
    marks_itself = has_one_key = True
    feedback_template = "exercises/kinds/choice/feedback.html"

    def fields(self, exercise: Exercise, assignment: Assignment, answers: Json) -> Json:
        return {"takes_several": sum(choice.is_right for choice in exercise.choices) > 1}

    def share_right(self, prompt: Json, submission: Submission) -> float:
        return float(set(submission.answers["chosen"]) == _right(prompt, submission.prompt))

    def mistakes(self, submission: Submission) -> Iterator[str]:
        for option in submission.answers["chosen"]:
            if option not in submission.prompt["key"]["right"]:
                yield f"chose the wrong option “{option}”"


def _right(prompt: Json, asked: Json) -> set[str]:
    """The right options under `prompt`, in the words that the student was offered.

    A corrected tick counts, even after a typo is mended. If a right option was not on offer at
    all, the answer is judged as it was asked.
    """
    now, then = prompt["key"], asked["key"]
    reworded = [option for option in then["options"] if option not in now["options"]]
    found = [
        [option] if option in then["options"] else get_close_matches(option, reworded, n=1)
        for option in now["right"]
    ]
    return {matches[0] for matches in found} if found and all(found) else set(then["right"])
