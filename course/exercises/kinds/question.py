"""A question, answered in prose or code."""

from course.exercises.kinds.base import AnswerForm, Kind
from course.form_fields import Typed


class QuestionForm(AnswerForm):
    text = Typed()
    evidence = Typed()


class Question(Kind):
    name = "question"
    form = QuestionForm
