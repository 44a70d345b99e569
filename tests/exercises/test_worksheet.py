import pytest
from django.test import Client

from course.exercises.models import Draft, Submission

URL = "/exercises/two-loads-worksheet/"
LESSON = "/lessons/two-loads/"
FROM_THE_ANSWER = "pool_effects"


@pytest.fixture
def form(student):
    return {
        "author": student.id,
        "writer": "first",
        "revision": 0,
        "task": "Review <b>papers</b>",
        "intrinsic": ["judge", "", "count"],
        "extraneous": ["references", ""],
        "heaviest": 2,
        "tool": "a database",
        "call": "count(*)",
    }


def test_a_draft_is_saved_and_the_remainder_starts_as_the_rest(client, form):
    assert client.post(f"{URL}draft/", form).json() == {"revision": 1}
    answers = Draft.objects.get().answers
    assert (answers["intrinsic"], answers["heaviest"]) == (["judge", "count"], "count")
    assert answers["remainder"] == "judge"
    assert "Review &lt;b&gt;papers&lt;/b&gt;" in client.get(LESSON).text


def test_a_remainder_the_learner_wrote_is_left_alone(client, form):
    client.post(f"{URL}draft/", form | {"remainder": "my own", "suggested_remainder": "judge"})
    assert Draft.objects.get().answers["remainder"] == "my own"


def test_the_worked_answer_is_sent_only_after_submitting(client, form):
    client.post(URL, form | {"save": ""})
    for page in ("", "talk/", "cockpit/"):
        assert FROM_THE_ANSWER not in client.get(LESSON + page).text
    assert FROM_THE_ANSWER in client.post(URL, form | {"submit": ""}, follow=True).text


def test_a_double_click_makes_one_version_and_a_change_makes_another(client, form):
    for task in ("one", "one", "two"):
        client.post(URL, form | {"task": task, "submit": ""})
    assert [(s.version, s.answers["task"]) for s in Submission.objects.all()] == [
        (2, "two"),
        (1, "one"),
    ]


def test_an_empty_worksheet_is_not_submitted(client, student):
    page = client.post(URL, {"author": student.id, "submit": ""}, follow=True)
    assert "The worksheet is empty" in page.text
    assert not Submission.objects.exists()


@pytest.mark.parametrize(("keep", "kept"), [("", "newer"), ("second", "stale")])
def test_a_stale_tab_overwrites_nothing_until_the_learner_chooses(client, form, keep, kept):
    client.post(f"{URL}draft/", form | {"task": "newer"})
    clash = client.post(f"{URL}draft/", form | {"task": "stale", "writer": "second"})
    assert clash.status_code == 409
    assert "newer" in clash.json()["rivals"]
    assert "stale" in clash.json()["rivals"]
    client.post(f"{URL}settle/", {"keep": keep})
    assert (Draft.objects.get().answers["task"], Draft.objects.get().rivals) == (kept, {})


def test_words_sent_after_a_sign_in_expired_are_there_after_signing_in(client, form, student):
    client.logout()
    assert client.post(f"{URL}draft/", form).status_code == 401
    assert "/accounts/login/" in client.post(URL, form | {"submit": ""}).url
    client.force_login(student)
    assert "a database" in client.get(LESSON).text


def test_a_page_left_open_does_not_write_into_the_next_persons_account(client, form, other_student):
    client.force_login(other_student)
    assert client.post(f"{URL}draft/", form).status_code == 401
    assert not Draft.objects.exists()


def test_a_form_with_a_stale_token_hands_the_words_back(form):
    assert "a database" in Client(enforce_csrf_checks=True).post(URL, form).text


def test_only_its_author_and_instructors_read_a_submission(client, form, other_student, instructor):
    client.post(URL, form | {"submit": ""})
    address = f"/submissions/{Submission.objects.get().id}/"
    assert client.get(address).status_code == 200
    client.force_login(other_student)
    assert [client.get(page).status_code for page in (address, "/submissions/")] == [404, 403]
    client.force_login(instructor)
    assert address in client.get("/submissions/").text
    assert "Review &lt;b&gt;papers" in client.get(address).text


def test_a_submission_outlives_its_lesson(client, form, course_folder):
    lesson = course_folder / "a.md"
    lesson.write_text("# A\n/// worksheet\n    id: two-loads-worksheet\nThe first prompt\n///\n")
    client.post(URL, form | {"submit": ""})
    lesson.unlink()
    assert "The first prompt" in client.get(f"/submissions/{Submission.objects.get().id}/").text
