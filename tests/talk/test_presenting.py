import json
import re

import pytest
from django.test import Client

from course.classroom.anonymity import anonymiser
from course.classroom.models import User
from course.exercises.models import Draft
from course.live.models import Topic
from course.talk.models import Talk, Vote
from tests.support.classes import person
from tests.support.talks import give_talk


def published(talk):
    return json.loads(Topic.objects.get(name=talk.row.topic).state)


def test_every_move_publishes_the_whole_state(talk):
    talk.drive("move", by=1)  # Takes the join code down.
    talk.drive("move", by=1)
    talk.drive("dark")
    assert published(talk).items() >= {"step": 2, "dark": True, "overlay": ""}.items()
    assert talk.drive("go", step=999).json()["step"] == 10


def test_opening_any_page_moves_nothing(room, talk):
    before = talk.drive("go", step=3).json()
    for part in ("", "screen/?step=1", "preview/", "room/", "pair/", "overlay/"):
        assert room.assistant.get(talk.address + part).status_code == 200
    assert published(talk) == before
    assert 'data-step="3"' in talk.seen_by(room.student, "follow")


def test_notes_are_on_the_console_and_on_no_page_that_the_room_sees(room, talk):
    assert "FOR STAFF ONLY" in room.instructor.get(talk.address).text
    pages = [talk.seen_by(room.instructor, "screen"), talk.seen_by(room.student, "follow")]
    pages.append(room.student.get("/lessons/spoken/talk/").text)
    assert not any("FOR STAFF ONLY" in page or talk.row.pairing in page for page in pages)


def test_the_cockpit_opens_where_the_conversation_stands_and_steps_through_it(room, talk):
    talk.drive("go", step=3)
    assert talk.drive("cover", overlay="cockpit").json()["overlay"] == "cockpit:chat:1"
    talk.drive("move", by=1)
    assert "Iteration 2 of 2" in talk.seen_by(room.student, "overlay")
    assert talk.drive("move", by=1).json().items() >= {"step": 3, "overlay": ""}.items()
    talk.drive("go", step=1)
    assert "slide with a conversation" in talk.drive("cover", overlay="cockpit").text


def test_a_pairing_link_makes_one_remote_until_the_talk_ends(room, talk):
    link = re.search(r'href="http://testserver([^"]+)', talk.seen_by(room.instructor, "pair"))[1]
    phone, second = Client(), Client()
    assert second.get(link).status_code == 200  # A preview does not spend it.
    phone.post(link)
    assert second.post(link).status_code == 410
    assert phone.post(f"{talk.address}drive/", {"do": "go", "step": 4}).json()["step"] == 4
    assert phone.get("/classes/a/").status_code == 302
    talk.drive("end")
    for part in ("", "review/", "room/"):
        assert "Thank you" in phone.get(talk.address + part).text
    refused = phone.post(f"{talk.address}drive/", {"do": "move"})
    assert (refused.status_code, refused.text) == (409, "This talk has ended.")
    assert second.get(talk.address).status_code == 403


def test_a_rehearsal_keeps_no_votes(room):
    rehearsal = give_talk(room, rehearsal="")
    rehearsal.drive("open", "guess")
    rehearsal.vote(room.student, 1)
    assert Vote.objects.count() == 1
    rehearsal.drive("end")
    assert (Vote.objects.count(), Talk.objects.count()) == (0, 0)


@pytest.mark.parametrize("code", ["zzzzzz", "abc", "zzzzzzzz"])
def test_a_wrong_code_is_refused_with_one_query(db, client, code, django_assert_num_queries):
    with django_assert_num_queries(1):
        assert client.get(f"/join/{code}/").status_code == 404


def test_a_code_may_be_typed_loosely(room, talk):
    typed = f" {talk.row.code[:3].upper()}-{talk.row.code[3:]} "
    response = person("late").get("/join/", {"code": typed}, follow=True)
    assert response.request["PATH_INFO"] == f"{talk.address}follow/"


def test_a_guest_needs_leave_and_keeps_their_work_on_signing_up(room, talk, client):
    assert "needs an account" in client.post(f"/join/{talk.row.code}/").text
    talk.drive("guests")
    client.post(f"/join/{talk.row.code}/")
    guest = User.objects.last()
    talk.drive("open", "guess")
    talk.vote(client, 0)
    client.post("/exercises/sheet/draft/", {"author": guest.id, "task": "Mine"})
    phrase = "a placeholder phrase"
    taken = client.post("/accounts/signup/", {"username": "Pat", "password1": phrase})
    assert "already exists" in taken.text
    client.post("/accounts/signup/", {"username": "Kept", "password1": phrase})
    assert Vote.objects.get().voter.username == Draft.objects.get().owner.username == "kept"
    assert Client().post("/accounts/login/", {"login": "kept", "password": phrase}).url == "/"


def test_names_go_and_ordinary_words_stay(room):
    person("will", room.cohort, name="Will O'Sample", student_id="00417")
    text = "Will said it will fail; ask will o'sample, PAT03 or 00417."
    assert anonymiser(room.cohort)(text).startswith("[name] said it will fail; ask ")
    assert not re.search(r"sample|PAT03|00417", anonymiser(room.cohort)(text))


def test_an_exposed_server_puts_a_network_address_in_its_codes(room, talk, settings, monkeypatch):
    settings.LISTENS_ON, settings.ALLOWED_HOSTS = ("0.0.0.0", 8123), ["*"]
    monkeypatch.setattr(
        "course.classroom.addresses._interfaces", lambda: ["192.0.2.1", "192.0.2.2"]
    )

    def projected():
        return room.instructor.get(f"{talk.address}overlay/?device=screen", HTTP_HOST="localhost")

    assert f"http://192.0.2.1:8123/join/{talk.row.code}/" in projected().text
    room.instructor.post("/talks/check/", {"address": "http://192.0.2.2:8123"})
    assert "http://192.0.2.2:8123/join/" in projected().text
    test_link = re.search(r"/talks/check/[^\"]+", room.instructor.get("/talks/check/").text)[0]
    assert "It works" in Client().get(test_link).text
    assert "A device reached" in room.instructor.get("/talks/check/").text
