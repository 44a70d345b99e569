"""A lesson takes three queries, and what its readers share holds nothing of their own."""

import re
from uuid import UUID

import pytest
from django.contrib.sessions.backends.db import SessionStore
from django.db import connection
from django.template.loader import render_to_string
from django.test import Client
from django.test.utils import CaptureQueriesContext

from course.catalogue.cache import course
from course.catalogue.models import Release
from course.classroom.models import Cohort, Member, User
from course.lab.models import SavedPolicy, Trial
from course.metering.models import AllowedModel
from course.reading.frame import in_frame
from course.wall.policy import Policy
from tests.support.classes import arrange, hand_in, mark, person, sort_marks
from tests.support.runs import work_off_the_queue

PAGE = "/lessons/all/"
PAIR = {"arm_1": "crowded", "arm_2": "lean", "seed": 77, "pages": 1}


def queries_of(who):
    with CaptureQueriesContext(connection) as made:
        assert who.get(PAGE).status_code == 200
    return len(made)


def save_policy(who, name):
    SavedPolicy.objects.create(owner=who.user, name=name, rules=Policy(name=name).to_json())


def fields_of(page):
    """The hidden fields of the first exercise's form."""
    form = page[page.index('<form class="sheet') :].partition("</form>")[0]
    return dict(re.findall(r'type="hidden" name="(\w+)" value="([^"]*)"', form))


def test_a_first_visit_takes_three_queries(room):
    people = (room.student, room.instructor, person("alone"))
    assert [queries_of(who) for who in people] == [3, 3, 3]


def test_work_of_every_kind_adds_no_query(room, provider):
    pat = room.student
    save_policy(pat, "mine")
    hand_in(pat, text="First")
    mark(room.instructor, hand_in(pat, text="Second"))
    hand_in(pat, button="save", text="Third")
    hand_in(pat, "pick", chosen="The clutter")
    hand_in(pat, "sort", **sort_marks(room.cohort))
    hand_in(pat, "fit", policy="mine")
    work_off_the_queue()
    arrange(room, due_at="2020-01-01T12:00")
    arrange(room, student=pat.place.id, due_at="2021-01-01T12:00")
    assert queries_of(pat) == 3

    # The first sight of a key is recorded, and a lab's finished runs are read once.
    for exercise in ("explain", "pick", "sort", "fit"):
        arrange(room, exercise, release="yes")
    pat.post("/labs/try/start/", PAIR)
    work_off_the_queue()
    page = pat.get(PAGE).text
    assert queries_of(pat) == 3
    for shown in ("Third", "with your extension", "6 of 6", "2 of 2", "12 of 12", "See its check"):
        assert shown in page


def test_a_blank_form_and_lab_are_rendered_once_and_filled_for_each_reader(room, provider):
    room.student.get(PAGE)
    browser = Client(enforce_csrf_checks=True)
    browser.force_login(room.other.user)
    response = browser.get(PAGE)
    rendered = {template.name for template in response.templates}
    assert not rendered & {"exercises/_sheet.html", "lab/_panel.html", "base.html"}

    own, pats = fields_of(response.text), fields_of(room.student.get(PAGE).text)
    assert (own["author"], own["cohort"]) == (str(room.other.user.id), "a")
    assert own["writer"] != fields_of(browser.get(PAGE).text)["writer"]
    statuses = [
        browser.post("/exercises/explain/", own | {"csrfmiddlewaretoken": token}).status_code
        for token in (pats["csrfmiddlewaretoken"], own["csrfmiddlewaretoken"])
    ]
    assert statuses == [403, 302]


def test_nobody_sees_anothers_draft_policy_or_runs(room, provider, client):
    save_policy(room.student, "pats-policy")
    hand_in(room.student, button="save", text="Pat’s words")
    room.student.post("/labs/try/start/", PAIR)
    work_off_the_queue()
    private = ("Pat’s words", "pats-policy", str(Trial.objects.get().id), 'value="77"')
    own = room.student.get(PAGE).text
    assert all(text in own for text in private)
    for other in (room.other, room.instructor, client):
        page = other.get(PAGE).text
        assert not any(text in page for text in private)


def test_a_finished_lab_follows_its_runs(room, provider):
    pat = room.student
    pat.post("/labs/try/start/", PAIR)
    trial = Trial.objects.get().get_absolute_url()
    pat.post(f"{trial}cancel/")
    assert "Some runs stopped" in pat.get(PAGE).text
    pat.post(f"{trial}resume/")
    assert "waiting its turn" in pat.get(PAGE).text
    work_off_the_queue()
    assert "Some runs stopped" not in pat.get(PAGE).text


@pytest.mark.parametrize(
    ("change", "shown"),
    [
        (lambda room: arrange(room, due_at="2999-01-01T12:00"), "Late work"),
        (lambda room: Cohort.objects.filter(slug="a").update(name="Renamed"), "for Renamed"),
        (lambda room: save_policy(room.student, "newly-saved"), "newly-saved"),
        (lambda room: AllowedModel.objects.create(name="openai/another"), "openai/another"),
        (
            lambda room: Release.objects.create(cohort=room.cohort, lesson_slug="all", hidden=True),
            "is not open",
        ),
        (
            lambda room: room.file.write_text(room.file.read_text().replace("window", "door")),
            "The door",
        ),
    ],
)
def test_a_change_shows_on_the_next_visit(room, provider, change, shown):
    assert shown not in room.student.get(PAGE).text
    change(room)
    assert shown in room.student.get(PAGE).text


def test_the_page_follows_its_reader_into_another_class(room):
    hand_in(room.student, button="save", text="For class A")
    other_class = Cohort.objects.get(slug="b")
    Release.objects.create(cohort=room.cohort, lesson_slug="all", opens_at="2999-01-01T00:00Z")
    assert [who.get(PAGE).status_code for who in (room.student, person("alone"))] == [404, 404]
    Member.objects.create(cohort=other_class, user=room.student.user)
    page = room.student.get(PAGE).text
    assert fields_of(page)["cohort"] == "b"
    assert "For class A" not in page


def test_a_session_that_an_earlier_release_stored_works_until_it_expires(room, client):
    stored = SessionStore()
    stored.update(dict(room.student.get(PAGE).wsgi_request.session.items()))
    stored["_auth_user_backend"] = "allauth.account.auth_backends.AuthenticationBackend"
    stored.create()
    client.cookies["sessionid"] = stored.session_key
    assert fields_of(client.get(PAGE).text)["author"] == str(room.student.user.id)
    stored.set_expiry(-1)
    stored.save()
    assert fields_of(client.get(PAGE).text)["author"] == ""


@pytest.mark.parametrize("username", ["pat", "guest:0123"])
@pytest.mark.parametrize("following", [None, str(UUID(int=1))])
def test_the_shared_frame_is_the_one_that_a_student_would_be_rendered(room, username, following):
    User.objects.filter(id=room.student.user.id).update(username=username, name="<Pat & co>")
    room.other.get(PAGE)
    request = room.student.get(PAGE).wsgi_request
    request.session["following"] = following
    context = {"lesson": course().lessons["all"], "article": "The text"}
    own = render_to_string("reading/lesson.html", context, request)
    assert in_frame(request, **context) == own
    assert ("Back to the talk" in own) == bool(following)
    assert ("&lt;Pat &amp; co&gt;" in own) == (username == "pat")


def test_a_message_is_shown_once_and_only_to_its_reader(room):
    room.student.post(f"/join/{room.cohort.join_code}/")
    pages = [who.get(PAGE).text for who in (room.other, room.student, room.student, room.other)]
    assert ['class="toast"' in page for page in pages] == [False, True, False, False]


def test_a_deactivated_or_deleted_user_is_signed_out(room):
    User.objects.filter(id=room.student.user.id).update(is_active=False)
    room.other.user.delete()
    assert [fields_of(who.get(PAGE).text)["author"] for who in (room.student, room.other)] == [
        ""
    ] * 2
