"""What release 0.1 stored means the same after the upgrade."""

import csv
import shutil
import sqlite3
import zipfile
from contextlib import closing
from pathlib import Path

from tests.support.site import Site, iterations_of, wait_until

RELEASE = Path(__file__).parent / "0.1"
# Release 0.1's own export of its demo class.
GRADEBOOK = Path(__file__).parents[1] / "inputs/runs/gradebook-0.1.csv"
# Release 0.1's two databases, after its worker was killed. Eight runs were in their second call,
# one was waiting in DBOS, and one had not been handed over.
IN_FLIGHT = Path(__file__).parents[1] / "inputs/runs/in-flight-0.1.zip"
TWO_CLASSES = """
    INSERT INTO classroom_cohort (id, slug, name, time_zone, join_code, is_open)
        VALUES (99, 'later', 'Later', 'UTC', 'later', 1);
    CREATE TEMP TABLE pupil AS SELECT min(owner_id) AS id FROM exercises_submission WHERE cohort_id;
    CREATE TEMP TABLE place AS SELECT * FROM classroom_member WHERE user_id IN pupil;
    UPDATE place SET id = 999, cohort_id = 99, invitation = 'later', chosen_at = '2999-01-01';
    INSERT INTO classroom_member SELECT * FROM place;
    UPDATE lab_trial SET owner_id = (SELECT id FROM pupil), forked_from = 'venue-lean-1000';
"""


def test_work_is_in_the_class_that_it_was_done_for_and_no_score_changes(tmp_path):
    file = shutil.copytree(RELEASE / "data", tmp_path / "data") / "leanwall.sqlite3"
    with closing(sqlite3.connect(file)) as database:
        database.executescript(TWO_CLASSES)
    with Site(tmp_path, options=["--no-worker"]) as site:
        exported = site.client().get("/classes/demo/gradebook/plain.csv").text
    then, now = (
        list(csv.reader(text.lstrip("\ufeff").splitlines()))
        for text in (GRADEBOOK.read_text(encoding="utf-8"), exported)
    )
    # The course has gained exercises since, and the last column is their total.
    kept = [now[0].index(title) for title in then[0][:-1]]
    assert [[row[column] for column in kept] for row in now] == [row[:-1] for row in then]

    with closing(sqlite3.connect(file)) as database:
        for table in ("exercises_draft", "lab_trial"):
            query = f"""SELECT DISTINCT slug FROM {table}
                LEFT JOIN classroom_cohort c ON c.id = cohort_id
                WHERE owner_id IN (SELECT user_id FROM classroom_member WHERE role = 'student')"""
            assert database.execute(query).fetchall() == [("demo",)]
        forks = database.execute("SELECT forked_from FROM lab_trial").fetchall()
    assert forks == [("venue-lean-1000-smollm2",)]


def test_jobs_in_flight_finish_and_repeat_no_answered_call(tmp_path, provider):
    with zipfile.ZipFile(IN_FLIGHT) as databases:
        databases.extractall(tmp_path / "data")
    with Site(tmp_path) as site:
        client = site.client()
        wait_until(lambda: site.health["jobs"] == 0, 90)
        assert iterations_of(client) == [4] * 10
    assert len(provider.received) == 8 * 3 + 2 * 4
