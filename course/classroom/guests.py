"""A guest is an account with no name or password yet, so signing up has no work to move."""

import secrets

from django import forms
from django.contrib.auth import login
from django.contrib.auth.hashers import make_password
from django.contrib.auth.password_validation import validate_password
from django.http import HttpRequest

from course.classroom.forms import NameForm
from course.classroom.models import GUEST, User


def sign_in_as_guest(request: HttpRequest) -> User:
    """Create a guest account, and sign this browser in to it."""
    guest = User.objects.create(username=GUEST + secrets.token_hex(8), password=make_password(None))
    login(request, guest)
    return guest


class GuestSignUpForm(NameForm):
    """Turns a guest into a full account, by giving it a username and a password."""

    username = forms.CharField(max_length=150)
    password1 = forms.CharField(
        label="Password",
        strip=False,
        validators=[validate_password],
        widget=forms.PasswordInput(attrs={"autocomplete": "new-password"}),
    )

    def clean_username(self) -> str:
        from allauth.account.adapter import get_adapter

        return str(get_adapter().clean_username(self.cleaned_data["username"])).lower()

    def keep(self, guest: User) -> None:
        guest.username, guest.name = self.cleaned_data["username"], self.cleaned_data["name"]
        guest.set_password(self.cleaned_data["password1"])
        guest.save()
