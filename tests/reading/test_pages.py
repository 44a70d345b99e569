import shutil
from pathlib import Path

import pytest

pytestmark = pytest.mark.django_db
LESSON = "/lessons/two-loads/"


@pytest.mark.parametrize(
    "page",
    [
        "/",
        "/start/",
        "/healthz",
        LESSON,
        f"{LESSON}talk/?step=x",
        f"{LESSON}cockpit/?iteration=999",
        f"{LESSON}beside/two-lines/",
        "/transcripts/venue-crowded-1000/",
    ],
)
def test_a_visitor_can_read_everything_under_a_strict_policy(client, page):
    response = client.get(page)
    assert response.status_code == 200
    assert response.headers["Content-Security-Policy"].startswith("default-src 'self';")


@pytest.mark.parametrize(
    "page",
    [
        "/lessons/x/",
        f"{LESSON}cockpit/?conversation=x",
        f"{LESSON}beside/buried/",
        "/transcripts/x/",
    ],
)
def test_what_does_not_exist_is_not_found(client, page):
    assert client.get(page).status_code == 404


@pytest.mark.parametrize("page", [LESSON, f"{LESSON}talk/"])
def test_speaker_notes_go_to_staff_only(client, student, instructor, page):
    assert "Give pairs three minutes" not in client.get(page).text
    client.force_login(instructor)
    assert "Give pairs three minutes" in client.get(page).text


def test_progress_is_each_persons_own(client, student, other_student):
    client.post(f"{LESSON}read/", {"section": ["two-loads", "two-loads", "invented"]})
    assert "1 of 7 sections read" in client.get("/").text
    client.force_login(other_student)
    assert "0 of 7 sections read" in client.get("/").text


def test_tags_in_a_conversation_show_as_text(client, course_folder):
    shutil.copy(Path(__file__).parents[1] / "inputs/lessons/clean/costs.md", course_folder)
    for view in ("", "talk/", "cockpit/?iteration=2"):
        assert "&lt;LOADED_DOCUMENTS&gt;" in client.get(f"/lessons/costs/{view}").text


def test_a_mistake_reaches_staff_while_students_keep_the_last_good_version(
    client, course_folder, instructor
):
    (file := course_folder / "a.md").write_text("# A\n\nGood words")
    client.get("/lessons/a/")
    file.write_text("# A\n\n[Broken](gone.md)")
    assert "Good words" in client.get("/lessons/a/").text
    assert "a.md:3" not in client.get("/lessons/a/").text
    client.force_login(instructor)
    assert "a.md:3" in client.get("/lessons/a/").text


def test_only_files_that_a_lesson_links_to_are_served(client, course_folder):
    (course_folder / "a.md").write_text("# A\n\n[Data](data.csv)")
    for name in ("data.csv", "answers.csv"):
        (course_folder / name).write_text("1")
    statuses = (
        client.head(f"/lessons/a/files/{name}").status_code
        for name in ("data.csv", "answers.csv", "a.md")
    )
    assert list(statuses) == [200, 404, 404]
