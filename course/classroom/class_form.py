from typing import Any
from zoneinfo import available_timezones

from django import forms
from django.utils.text import slugify

from course.classroom.models import Cohort
from course.site.model_form import ModelForm


class ClassForm(ModelForm):
    time_zone = forms.ChoiceField(
        choices=lambda: [(zone, zone) for zone in sorted(available_timezones() | {"UTC"})],
        initial="UTC",
        help_text="Deadlines are set and shown in it.",
    )

    class Meta:
        model = Cohort
        fields = ("name", "time_zone", "is_open")

    def save(self, commit: bool = True) -> Any:
        if not self.instance.slug:
            stem = slugify(self.instance.name)[:40] or "class"
            taken = {"demo", *Cohort.objects.values_list("slug", flat=True)}
            candidates = (stem, *(f"{stem}-{n}" for n in range(2, len(taken) + 2)))
            self.instance.slug = next(slug for slug in candidates if slug not in taken)
        return super().save(commit)
