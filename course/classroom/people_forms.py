"""The forms for importing a roster and for merging two students."""

from collections.abc import Sequence

from django import forms
from django.http import QueryDict

from course.classroom.models import Member
from course.site.form_fields import FileOrTextForm, FlagField, TextField


class RosterForm(FileOrTextForm):
    confirm = FlagField()
    preview = TextField()


class MergeForm(forms.Form):
    def __init__(self, students: Sequence[Member], data: QueryDict | None = None) -> None:
        super().__init__(data, label_suffix="")
        self._joined = [member for member in students if member.user and not member.name]
        self._places = [member for member in students if member.user is None]
        self.fields["joined"] = _choice("Joined by code as", self._joined)
        self.fields["place"] = _choice("Is on the roster as", self._places)

    @property
    def has_candidates(self) -> bool:
        return bool(self._joined and self._places)


def _choice(label: str, members: Sequence[Member]) -> forms.TypedChoiceField:
    by_id = {str(member.id): member for member in members}
    names = (
        (id, f"{m} ({m.user.username if m.user else m.email or m.login})")
        for id, m in by_id.items()
    )
    return forms.TypedChoiceField(label=label, choices=[("", "Choose"), *names], coerce=by_id.get)
