"""A question, answered in prose or code."""

from course.exercises.kinds.base import AnswerForm, Kind
from course.site.form_fields import TextField


class QuestionForm(AnswerForm):
    text = TextField()
    evidence = TextField()


class Question(Kind):
    name = "question"
    form = QuestionForm
    takes_evidence = True
