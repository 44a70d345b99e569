"""Large and strange inputs are refused or absorbed, and nothing grows without end."""

import json
import sqlite3
import sys
from contextlib import closing
from datetime import timedelta

import pytest
from django.contrib.sessions.models import Session
from django.db import connection
from django.test import Client
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from course.classroom.models import GUEST, User
from course.cockpit.models import StoredTranscript
from course.exercises import held_edits
from course.exercises.models import HeldEdit, Submission
from course.home.purge import purge
from course.lab.models import LogImport
from course.live.models import Topic
from course.talk.models import Vote
from course.wall.tokens import count_tokens
from tests.support.classes import hand_in, mark
from tests.support.provider import call
from tests.support.runs import work_off_the_queue
from tests.support.site import Site, wait_until
from tests.support.talks import give_talk

LONG_AGO = timezone.now() - timedelta(days=90)


def log_of(*texts):
    roles = ("user", "assistant")
    return json.dumps([{"role": roles[n % 2], "content": text} for n, text in enumerate(texts)])


def test_a_long_resubmission_shows_the_first_of_its_changes(room):
    mark(room.assistant, hand_in(room.student, text="\n".join(f"{n % 150}" for n in range(20_000))))
    again = hand_in(room.student, text="\n".join(f"new {n % 150}" for n in range(20_000)))
    changes = room.assistant.get(f"/classes/a/grade/{again.id}/").context["changes"]
    assert (len(changes), changes[-1]) == (202, ("added", "… and 19,900 more lines"))


def test_a_large_log_is_read_by_a_worker_and_its_long_blocks_are_fetched(room):
    text = "brick " * 100_000
    waiting = room.student.post("/lab/import/", {"text": log_of(text, "Done")}).url
    assert "Waiting for a worker" in room.student.get(waiting).text
    work_off_the_queue()
    assert bytes(LogImport.objects.get().data) == b""
    address = room.student.get(waiting).url
    assert len(room.student.get(address).content) < 30_000
    assert room.student.get(f"{address}text/1/0/").text == text
    assert room.student.get(f"{address}text/1/1/").status_code == 404


def test_a_large_log_that_cannot_be_read_says_why(room):
    waiting = room.student.post("/lab/import/", {"text": log_of("brick " * 100_000)[:-2]}).url
    work_off_the_queue()
    assert "not valid JSON" in room.student.get(waiting).text


def test_lists_read_no_prose(room):
    hand_in(room.student, text="Prose")
    with CaptureQueriesContext(connection) as queries:
        for page in ("", "gradebook/", "exercises/explain/"):
            room.instructor.get(f"/classes/a/{page}")
    selected = [query["sql"].partition("CASE WHEN")[0] for query in queries]
    assert not any('"answers"' in sql for sql in selected)


def test_the_quota_covers_submissions_logs_and_runs_and_keeps_the_draft(room, settings, provider):
    settings.QUOTA_MB = 1
    assert hand_in(room.student, text="a" * 600_000)
    assert hand_in(room.student, text="b" * 600_000).version == 1
    page = room.student.get("/lessons/all/").text
    assert ("Not handed in. You have stored 1 MB" in page, "b" * 600_000 in page) == (True, True)
    assert (
        "your limit of 1 MB"
        in room.student.post("/lab/import/", {"text": log_of("a " * 250_000)}).text
    )
    Submission.objects.update(size=2_000_000)
    plan = {"arms": ["lean"], "n": 1, "seed": 1, "pages": 1}
    assert "your limit of 1 MB" in room.student.post("/lab/trial/venue/", plan).text


def test_signed_out_posts_make_no_session_and_only_so_many_are_held(room, monkeypatch):
    monkeypatch.setattr(held_edits, "MOST_HELD", 2)
    sessions = Session.objects.count()
    fields = {"author": room.student.user.id, "text": "Unsent words", "submit": ""}
    *_, last = (Client().post("/exercises/explain/", fields) for _ in range(3))
    assert (Session.objects.count(), HeldEdit.objects.count()) == (sessions, 2)
    assert "Unsent words" in last.text
    assert "Unsent words" not in room.student.get("/lessons/all/").text


def test_what_nobody_can_use_is_purged_and_a_talks_results_stay(room):
    talk = give_talk(room)
    talk.drive("open", "guess")
    lapsed, _ = (
        User.objects.create(username=f"{GUEST}{n}", last_login=at)
        for n, at in enumerate((LONG_AGO, timezone.now()))
    )
    Vote.objects.create(round=talk.row.rounds.get(), voter=lapsed, keys=["0"])
    Session.objects.create(session_key="old", expire_date=LONG_AGO)
    Topic.objects.create(name="old", changed_at=LONG_AGO)
    purge()
    assert [user.username for user in User.objects.all() if user.is_guest] == [f"{GUEST}1"]
    assert not Session.objects.filter(session_key="old") and not Topic.objects.filter(name="old")
    assert Vote.objects.count() == 1
    assert room.instructor.get(f"{talk.address}review/").status_code == 200


def test_counting_keeps_no_text_and_survives_a_million_spaces():
    text = "brick " * 1000 + str(id(object()))
    holders = sys.getrefcount(text)
    count_tokens(text)
    assert sys.getrefcount(text) == holders
    assert count_tokens(f"a{' ' * 1_000_000}b") > 1000


def test_a_million_spaces_are_an_empty_answer(room):
    assert hand_in(room.student, text=" " * 1_000_000) is None
    assert "Not handed in. The question is empty" in room.student.get("/lessons/all/").text
    work = hand_in(room.student, text=f"a{' ' * 1_000_000}b")
    assert room.assistant.get(f"/classes/a/grade/{work.id}/").status_code == 200


@pytest.mark.parametrize("arguments", ['{"city": "\\ud83d", "capacity": 1}', '{"city": "\ud83d"}'])
def test_half_an_emoji_in_a_tool_call_breaks_no_page(room, provider, arguments):
    provider.behaviour = lambda body: call("search_venues", arguments)
    room.student.post(
        "/labs/try/start/", {"arm_1": "crowded", "arm_2": "lean", "seed": 1, "pages": 1}
    )
    work_off_the_queue()
    assert "Failed" in room.student.get("/lessons/all/").text


def test_half_an_emoji_that_is_already_stored_breaks_no_page(room):
    address = room.student.post("/lab/import/", {"text": log_of("HALF 🙂", "Done")}).url
    stored = json.dumps(StoredTranscript.objects.get().data).replace("HALF", "\\udc00 \\ud83d")
    StoredTranscript.objects.update(data=json.loads(stored))
    assert "\ufffd \ufffd 🙂" in room.student.get(address).text


def test_an_erased_students_words_are_nowhere_in_the_data_folder(tmp_path):
    with Site(tmp_path, options=["--no-worker"]) as site:
        site.run("demo", "--students", "3")
        owner, student = site.client(), site.client("demo:001")
        student.post("/lab/import/", data={"text": log_of("Zebrawords " * 3000, "Done")})
        owner.post("/classes/demo/roster/", data={"text": "Zebrawords <z@example.edu>"})

        def files_with_the_words():
            return [
                f.name
                for f in tmp_path.glob("data/*")
                if f.is_file() and b"Zebrawords" in f.read_bytes()
            ]

        assert files_with_the_words()
        erase = next(
            line for line in owner.get("/classes/demo/people/").text.split('"') if "/erase/" in line
        )
        owner.post(erase)
        assert files_with_the_words() == []


def test_a_restore_is_refused_while_any_server_runs(tmp_path):
    first, second = (Site(tmp_path, options=["--no-worker"]) for _ in range(2))
    second.log = tmp_path / "second.log"
    first.__enter__()
    with second:
        first.run("backup", "all.zip")
        first.__exit__()
        with pytest.raises(AssertionError, match="running on this data"):
            first.run("restore", "all.zip", "--force")


def test_routines_go_on_after_the_clock_is_set_back(tmp_path):
    def sql(statement):
        with (
            closing(sqlite3.connect(tmp_path / "data/leanwall.sqlite3", timeout=20)) as database,
            database,
        ):
            return database.execute(statement).fetchall()

    def last_ran():
        return sql(
            "SELECT last_at FROM jobs_routine WHERE name = 'engine_audit' AND last_at < '2990-01'"
        )

    with Site(tmp_path, {"LEANWALL_AUDIT_EVERY": "1s"}):
        wait_until(last_ran, 60)
        sql("UPDATE jobs_routine SET last_at = '2999-01-01'")
        reset = wait_until(last_ran)
        assert wait_until(lambda: last_ran() > reset)
