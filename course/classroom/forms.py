from django import forms
from django.http import HttpRequest

from course.classroom.models import User


class NameForm(forms.Form):
    """Added to allauth's sign-up form."""

    name = forms.CharField(
        label="Your name",
        help_text="Optional. An instructor sees it beside your work.",
        max_length=150,
        required=False,
        widget=forms.TextInput(attrs={"autocomplete": "name"}),
    )
    field_order = ("name", "username", "password1")

    def signup(self, request: HttpRequest, user: User) -> None:
        user.name = self.cleaned_data["name"]
        user.save(update_fields=["name"])
