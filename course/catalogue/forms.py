from collections.abc import Iterable

from django import forms
from django.db import transaction
from django.http import QueryDict

from course.catalogue.models import Release
from course.classroom.local_time import format_for_input, parse_time
from course.classroom.models import Cohort
from course.lib.errors import BadInputError
from course.markup.lesson import Lesson
from course.site.form_fields import TextField, TextListField


class ReleasesForm(forms.Form):
    """Which lessons a class hides, and when each of the others opens."""

    hidden = TextListField()

    def __init__(self, cohort: Cohort, lessons: Iterable[Lesson], data: QueryDict | None) -> None:
        stored, zone = Release.objects.filter(cohort=cohort), cohort.time_zone
        times = {f"opens.{r.lesson_slug}": format_for_input(r.opens_at, zone) for r in stored}
        hidden = [release.lesson_slug for release in stored if release.hidden]
        super().__init__(data, initial={"hidden": hidden, **times})
        self._cohort, self._lessons = cohort, list(lessons)
        self.fields |= {f"opens.{lesson.slug}": TextField() for lesson in self._lessons}

    @property
    def rows(self) -> list[tuple[Lesson, bool, str]]:
        """Each lesson, whether it is hidden, and its opening time as it was typed or stored."""
        hidden = self["hidden"].value()
        return [
            (lesson, lesson.slug in hidden, self[f"opens.{lesson.slug}"].value() or "")
            for lesson in self._lessons
        ]

    def clean(self) -> None:
        try:
            for lesson, _, typed in self.rows:
                opens_at = parse_time(typed, self._cohort.time_zone)
                self.cleaned_data[f"opens.{lesson.slug}"] = opens_at
        except BadInputError as error:
            raise forms.ValidationError(str(error)) from error

    @transaction.atomic
    def save(self) -> None:
        for lesson, hidden, _ in self.rows:
            values = {"hidden": hidden, "opens_at": self.cleaned_data[f"opens.{lesson.slug}"]}
            Release.objects.update_or_create(
                cohort=self._cohort, lesson_slug=lesson.slug, defaults=values
            )
