"""What students and staff post, apart from the answers themselves."""

from datetime import datetime

from django import forms
from django.http import QueryDict

from course.classroom.local_time import parse_time
from course.classroom.models import Cohort, Role, User
from course.exercises.models import Grade
from course.exercises.scoring import LEVELS, levels_for
from course.lib.errors import BadInputError
from course.lib.fields import parse_int
from course.site.form_fields import FlagField, TextField, cleaned
from course.wall.wire import Json


class SheetForm(forms.Form):
    """Who wrote on a sheet, for which class, on which page, and which button they pressed."""

    author = TextField()
    cohort = TextField()
    writer = TextField()
    continues = TextField()
    revision = TextField()
    keep = TextField()
    submit = FlagField()

    def clean_author(self) -> int | None:
        return parse_int(self.cleaned_data["author"])

    def clean_revision(self) -> int:
        return parse_int(self.cleaned_data["revision"]) or 0

    def clean_writer(self) -> str:
        return "".join(filter(str.isalnum, self.cleaned_data["writer"][:40])) or "unnamed"

    def cohort_of(self, user: User) -> Cohort | None:
        """The class that the page was opened for, even if its author has since switched."""
        own = (place.cohort for place in user.places if place.role == Role.STUDENT)
        return next((c for c in own if c.slug == cleaned(self)["cohort"]), user.cohort)


class GradeForm(forms.Form):
    comment = TextField()
    based_on = TextField()
    flagged = FlagField()
    counts_practice = FlagField()
    stock = FlagField()

    def __init__(self, rubric: list[Json], data: QueryDict) -> None:
        super().__init__(data)
        self.rubric = rubric
        self.fields.update({f"mark.{criterion['text']}": TextField() for criterion in rubric})

    def grade(self, before: Grade | None) -> Grade:
        """An unsaved grade. Criteria that the page did not ask about keep their marks."""
        given, allowed = cleaned(self), {str(level): level for level in range(len(LEVELS))}
        earlier = levels_for(self.rubric, before.marks if before else {})
        levels = {
            criterion["text"]: allowed.get(given[f"mark.{criterion['text']}"], was)
            for criterion, was in zip(self.rubric, earlier, strict=True)
        }
        return Grade(
            marks={text: level for text, level in levels.items() if level is not None},
            comment=given["comment"].replace("\0", ""),
            flagged=given["flagged"],
            counts_practice=given["counts_practice"],
        )


class ArrangeForm(forms.Form):
    """Three small forms post here: one releases, one extends, and one sets the deadline."""

    due_at = TextField()
    hides_names = FlagField()
    release = TextField()
    student = TextField()

    def __init__(self, cohort: Cohort, data: QueryDict) -> None:
        super().__init__(data)
        self.zone = cohort.time_zone
        self.releases, self.extends = "release" in data, "student" in data

    def clean_due_at(self) -> datetime | None:
        try:
            return parse_time(self.cleaned_data["due_at"], self.zone)
        except BadInputError as error:
            raise forms.ValidationError(str(error)) from error

    def clean_student(self) -> int | None:
        return parse_int(self.cleaned_data["student"])


class EditDecisionForm(forms.Form):
    exercise = TextField()
    do = forms.ChoiceField(choices=[(name, name) for name in ("confirm", "move", "keep", "drop")])
    edit = TextField()
    """The fingerprint of the edit that the page showed."""
    target = TextField()


class SendToWorksheetForm(forms.Form):
    send = FlagField()
