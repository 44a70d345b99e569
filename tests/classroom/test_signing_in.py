from datetime import timedelta

import pytest
from django.test import Client
from django.utils import timezone

from course.classroom import links
from course.classroom.models import SignInLink, User

pytestmark = pytest.mark.django_db
PASSWORD = "a placeholder phrase"


def sign_up(client, username):
    return client.post("/accounts/signup/", {"username": username, "password1": PASSWORD})


def test_the_owner_has_no_password():
    assert not links.owner().has_usable_password()


def test_a_link_signs_in_once_and_is_not_stored(client):
    path = links.issue(links.owner())
    assert path.split("/")[2] not in SignInLink.objects.get().digest
    assert client.get(path, follow=True).context["user"].is_staff
    assert Client().get(path).status_code == 410


def test_an_old_link_does_not_sign_in(client):
    path = links.issue(links.owner())
    SignInLink.objects.update(expires_at=timezone.now() - timedelta(seconds=1))
    assert client.get(path).status_code == 410


def test_a_student_signs_up_and_later_in_and_is_not_staff(client):
    sign_up(Client(), "pat")
    page = client.post("/accounts/login/", {"login": "Pat", "password": PASSWORD}, follow=True)
    assert page.context["user"].username == "pat"
    assert not page.context["user"].is_staff


def test_nobody_can_take_the_owners_name_first(client):
    sign_up(client, "Owner")
    assert not User.objects.exists()


def test_a_hall_behind_one_address_can_all_sign_up():
    assert {sign_up(Client(), f"student{n}").status_code for n in range(25)} == {302}


def test_guessing_slows_the_guesser_and_shuts_out_nobody_else(client):
    sign_up(own_browser := Client(), "pat")
    sign_up(Client(), "sam")
    own_browser.post("/accounts/logout/")
    for _ in range(11):
        client.post("/accounts/login/", {"login": "pat", "password": "wrong"})
    tries = (
        (client, "pat"),
        (own_browser, "pat"),
        (Client(REMOTE_ADDR="127.0.0.2"), "pat"),
        (Client(), "sam"),
    )
    tried = (who.post("/accounts/login/", {"login": n, "password": PASSWORD}) for who, n in tries)
    assert [response.status_code for response in tried] == [200, 302, 302, 302]


def test_the_owner_can_set_a_password(client):
    client.get(links.issue(links.owner()))
    form = client.get("/accounts/password/change/", follow=True).request["PATH_INFO"]
    client.post(form, {"password1": PASSWORD, "password2": PASSWORD}, follow=True)
    assert links.owner().check_password(PASSWORD)
