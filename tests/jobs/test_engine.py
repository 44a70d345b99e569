"""The job engine in this process, on a real DBOS with a database of its own."""

import sqlite3

import pytest
from dbos import DBOS
from dbos._sys_db import SystemDatabase
from django.db import OperationalError
from django.utils import timezone

from course.jobs import engine, heartbeats, queue
from course.jobs.models import Job
from tests.support.site import wait_until

started = []


def note(subject):
    started.append(subject)
    if subject == "fails once" and started.count(subject) == 1:
        raise OperationalError("The database is down.")


@pytest.fixture
def work_off(transactional_db, settings, monkeypatch, tmp_path):
    settings.JOBS = {"note": f"{__name__}.note"}
    monkeypatch.setattr(engine, "LANES", {"narrow": 1})
    monkeypatch.setattr(engine, "RETRY_SECONDS", 0)
    monkeypatch.setattr(engine, "_schedule_ticks", lambda: None)
    monkeypatch.setattr(engine, "_system_database", lambda: f"sqlite:///{tmp_path}/jobs.sqlite3")
    started.clear()
    engine._launch("worker")

    def work_off():
        engine._hand_over_new_jobs()
        wait_until(lambda: not Job.objects.exists())
        return started

    yield work_off
    DBOS.destroy(workflow_completion_timeout_sec=5)


def test_jobs_start_in_the_order_that_the_pages_show_and_a_withdrawn_one_never(work_off):
    for subject in ("a1", "a2", "a3", "b1"):
        queue.enqueue("note", subject, lane="narrow", owner=subject[0])
    assert [queue.jobs_ahead("note", [subject]) for subject in ("a1", "b1", "a2")] == [0, 1, 2]
    queue.withdraw("note", ["a3"])
    assert work_off() == ["a1", "b1", "a2"]


def test_a_job_survives_a_failed_write_of_its_own_and_one_of_the_engines(work_off, monkeypatch):
    check, faults = SystemDatabase.check_operation_execution, ["database or disk is full"]

    def fail_once(*arguments, **options):
        if faults:
            raise sqlite3.OperationalError(faults.pop())
        return check(*arguments, **options)

    monkeypatch.setattr(SystemDatabase, "check_operation_execution", fail_once)
    queue.enqueue("note", "fails once", lane="narrow")
    assert (work_off(), faults) == (["fails once"] * 2, [])


def test_only_a_silent_worker_is_taken_for_dead_and_not_just_after_an_outage(db):
    for worker in ("alive", "silent"):
        heartbeats.beat(worker)
    heartbeats.expire("silent")
    assert heartbeats.expired(connected_since=timezone.now()) == []
    (dead,) = heartbeats.expired(connected_since=timezone.now() - heartbeats.GRACE)
    assert (dead.worker, queue.live_workers()) == ("silent", 1)
