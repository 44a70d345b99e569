import re
from datetime import timedelta

import pytest
from django.test import Client
from django.utils import timezone

from course.catalogue.models import Release
from course.classroom.models import Cohort, Member, User
from tests.support.classes import hand_in, person
from tests.support.runs import work_off_the_queue

ROSTER = "name,email\nÅse Eksempel,ase@example.edu\nPat O'Sample,PAT@example.edu"


def import_roster(room, text=ROSTER):
    preview = room.instructor.post("/classes/a/roster/", {"text": text})
    room.instructor.post("/classes/a/roster/", {"confirm": ""})
    return preview


def test_an_instructor_starts_a_class_and_a_student_cannot(room):
    for who in (room.student, room.instructor):
        who.post("/classes/", {"name": "Agents, spring", "time_zone": "Europe/Oslo"})
    assert Cohort.objects.get(slug="agents-spring").members.get().user == room.instructor.user


def test_importing_again_changes_nothing(room):
    assert "1 to add, 1 to update" in import_roster(room).text
    before = list(Member.objects.values())
    assert "0 to add, 0 to update, 2 unchanged" in import_roster(room).text
    assert list(Member.objects.values()) == before


def test_an_ambiguous_roster_imports_nothing(room):
    assert "Row 4" in import_roster(room, f"{ROSTER}\nSomeone Else,ase@example.edu").text
    assert room.cohort.students.count() == 2


def test_joining_brings_earlier_work_and_a_closed_or_renewed_link_admits_nobody(room):
    link, early, late = f"/join/{room.cohort.join_code}/", person("early"), person("late")
    submission = hand_in(early, text="Before the class")
    early.post(link)
    assert room.assistant.get(submission.get_absolute_url()).status_code == 200

    room.instructor.post("/classes/a/settings/", {"renew": ""})
    assert late.post(link).status_code == 404
    room.instructor.post("/classes/a/settings/", {"name": "Class A", "time_zone": "UTC"})
    room.cohort.refresh_from_db()
    assert late.post(f"/join/{room.cohort.join_code}/").status_code == 404


def test_a_rostered_place_is_claimed_by_its_own_link_once(room):
    import_roster(room)
    link = re.search(r"/claim/[\w-]+/", room.assistant.get("/classes/a/invitations/").text)[0]
    person("ase").post(link)
    assert Member.objects.get(email="ase@example.edu").user.username == "ase"
    assert person("second").post(link).status_code == 404


def test_saying_who_you_are_claims_nothing_until_staff_approve(room):
    import_roster(room)
    claimant = person("ase")
    claimant.post(f"/join/{room.cohort.join_code}/", {"claims_to_be": "ASE@example.edu"})
    assert Member.objects.get(email="ase@example.edu").user is None
    room.assistant.post(
        f"/classes/a/people/{claimant.user.memberships.get().id}/claim/", {"approve": ""}
    )
    assert claimant.user.memberships.get().name == "Åse Eksempel"


def test_an_assistant_is_never_shown_an_instructors_invitation(room):
    room.instructor.post("/classes/a/staff/", {"name": "A colleague", "role": "instructor"})
    link = Member.objects.get(name="A colleague").invitation_path
    assert link in room.instructor.get("/classes/a/people/").text
    for page in ("people", "invitations"):
        assert link not in room.assistant.get(f"/classes/a/{page}/").text


def test_a_link_from_staff_lets_a_student_choose_a_new_password(room):
    room.student.user.set_password("forgotten phrase")
    room.student.user.save()
    page = room.assistant.post(f"/classes/a/people/{room.student.place.id}/link/").text
    browser = Client()
    form = browser.get(re.search(r"/sign-in/[\w-]+/", page)[0]).url
    browser.post(form, dict.fromkeys(("new_password1", "new_password2"), "a new placeholder"))
    assert User.objects.get(username="pat").check_password("a new placeholder")


def test_staff_get_no_link_to_an_account_that_reaches_beyond_their_class(room):
    room.stranger.post(f"/join/{room.cohort.join_code}/")
    place = room.cohort.members.get(user=room.stranger.user)
    assert room.instructor.post(f"/classes/a/people/{place.id}/link/").status_code == 403


@pytest.mark.parametrize("configured", [True, False])
def test_mail_is_used_if_configured(room, settings, mailoutbox, configured):
    settings.MAIL_URL, settings.PUBLIC_URL = "smtp://unused" * configured, "http://site.example"
    import_roster(room)
    room.assistant.post("/classes/a/invitations/")
    work_off_the_queue()
    for _ in range(2):
        Client().post("/accounts/forgotten/", {"email": "pat@example.edu"})
    sent = [
        (mail.to[0], re.search(r"http://site.example/([\w-]+)/", mail.body)[1])
        for mail in mailoutbox
    ]
    assert sent == [("ase@example.edu", "claim"), ("pat@example.edu", "sign-in")] * configured


@pytest.mark.parametrize("setting", [{"hidden": "all"}, {"opens.all": "2999-01-01T09:00"}])
def test_a_withheld_lesson_is_closed_to_its_class_and_to_visitors(room, setting):
    elsewhere = person("elsewhere", Cohort.objects.get(slug="b"))
    room.instructor.post("/classes/a/lessons/", setting)
    for page in ("/lessons/all/", "/lessons/all/talk/", "/lessons/all/cockpit/"):
        people = (room.student, Client(), room.assistant, elsewhere)
        assert [who.get(page).status_code for who in people] == [404, 404, 200, 200]
    assert hand_in(room.student, text="Too early") is None

    Release.objects.update(hidden=False, opens_at=timezone.now() - timedelta(minutes=1))
    assert room.student.get("/lessons/all/").status_code == 200
