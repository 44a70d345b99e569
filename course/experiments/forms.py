"""What the task editor and the page for a new task post."""

from dataclasses import MISSING, fields

from django import forms
from django.http import QueryDict

from course.experiments.answers import TaskAnswers
from course.lib.fields import parse_int
from course.site.form_fields import FileOrTextForm, FlagField, TextField, TextListField, cleaned


class TaskForm(forms.Form):
    """A task may be unfinished, so nothing is required."""

    run = FlagField()
    download = FlagField()
    estimated = TextField()
    """The tokens of the estimate that the page showed."""
    back_to = TextField()

    def __init__(self, data: QueryDict) -> None:
        super().__init__(data)
        for known in fields(TaskAnswers):
            self.fields[known.name] = TextListField() if known.default is MISSING else TextField()

    def clean_estimated(self) -> int:
        return parse_int(self.cleaned_data["estimated"]) or 0

    def clean_back_to(self) -> str:
        return "tool" if self.cleaned_data["back_to"] == "tool" else "preview"

    def answers(self) -> TaskAnswers:
        return TaskAnswers.from_json(cleaned(self))


class NewTaskForm(FileOrTextForm):
    example = TextField()
    upload = FlagField()
