"""What presenters and followers post."""

from django import forms
from django.http import QueryDict

from course.lib.errors import BadInputError
from course.lib.fields import parse_int
from course.site.form_fields import FlagField, TextField, cleaned

MOST_HANDS = 9999


class StartForm(forms.Form):
    rehearsal = FlagField()
    guests = FlagField()
    mirrored = FlagField()

    def __init__(self, data: QueryDict) -> None:
        super().__init__(data)
        self.fields["class"] = TextField()


class CommandForm(forms.Form):
    """One press on a presenter's device. Each action reads the fields that it needs."""

    do = TextField()
    subject = TextField()
    step = TextField()
    by = TextField()
    overlay = TextField()
    way = TextField()
    hidden = FlagField()
    chosen = FlagField()
    dark = FlagField()

    def clean_step(self) -> int | None:
        return parse_int(self.cleaned_data["step"])

    def clean_by(self) -> int:
        return -1 if self.cleaned_data["by"] == "-1" else 1


class HandsForm(forms.Form):
    def __init__(self, keys: list[str], command: CommandForm) -> None:
        super().__init__(command.data)
        for key in keys:
            self.fields[f"hands.{key}"] = forms.IntegerField(
                required=False, min_value=0, max_value=MOST_HANDS
            )

    def counts(self) -> dict[str, int]:
        """The counts that were typed, by the answer's key. A blank field gives none."""
        if not self.is_valid():
            raise BadInputError("Give each count of hands as a whole number below 10,000.")
        typed = {name: n for name, n in self.cleaned_data.items() if n is not None}
        if not typed:
            raise BadInputError("Type at least one count of hands.")
        return {name.removeprefix("hands."): n for name, n in typed.items()}


class BallotForm(forms.Form):
    """A choice has the one field `line.choice`, and a sort has one for each of its lines."""

    def __init__(self, data: QueryDict) -> None:
        super().__init__(data)
        self.fields.update({name: TextField() for name in data if name.startswith("line.")})

    def keys_for(self, is_sort: bool) -> set[str]:
        chosen = cleaned(self)
        if not is_sort:
            return {chosen.get("line.choice", "")}
        return {f"{name.removeprefix('line.')}.{value}" for name, value in chosen.items()}


class QuestionForm(forms.Form):
    text = TextField()


class ConsentForm(forms.Form):
    allow = FlagField()


class AddressForm(forms.Form):
    address = TextField()
