"""DBOS: it runs each job's steps, and after a crash resumes at the one that was interrupted.

A job is a function of its subject that does one step and says whether more remain. A step may run
twice, so it must be safe to repeat.
"""

import logging
import sqlite3
import threading
from contextlib import closing
from datetime import datetime

from dbos import DBOS, SetEnqueueOptions, SetWorkflowID
from django.conf import settings
from django.db import DatabaseError, connection
from django.utils import timezone
from django.utils.module_loading import import_string

from course import config
from course.jobs.models import Heartbeat, Job
from course.jobs.queue import HEARTBEAT, LANES
from course.storage import data_file

POLL_SECONDS = 0.1
# Fixed, because DBOS otherwise derives it from the code and an upgrade would strand pending jobs.
APPLICATION_VERSION = "1"

logger = logging.getLogger(__name__)


def work(worker: str, stopping: threading.Event) -> None:
    DBOS(
        config={
            "name": "leanwall",
            "system_database_url": _system_database(),
            "application_version": APPLICATION_VERSION,
            "executor_id": worker,
            "log_level": "ERROR",
        }
    )
    DBOS.launch()
    for lane, width in LANES.items():
        DBOS.register_queue(lane, worker_concurrency=width, polling_interval_sec=0.5)
    beaten: datetime | None = None
    while not stopping.wait(POLL_SECONDS):
        try:
            if beaten is None or timezone.now() - beaten > HEARTBEAT:
                beaten = timezone.now()
                Heartbeat.objects.update_or_create(worker=worker, defaults={"at": beaten})
            _hand_over_new_jobs()
        except DatabaseError as error:
            logger.warning("The worker cannot use the database, and will try again: %s", error)
            connection.close()
            stopping.wait(HEARTBEAT.total_seconds())
    Heartbeat.objects.filter(worker=worker).delete()


def _system_database() -> str:
    if url := config.setting("DATABASE_URL"):
        return url
    file = data_file("jobs.sqlite3")
    with closing(sqlite3.connect(file)) as database:
        database.execute("PRAGMA journal_mode=WAL")
    return f"sqlite:///{file}"


def _hand_over_new_jobs() -> None:
    for job in Job.objects.filter(handed_over=False).order_by("priority", "id"):
        # The id makes a second hand-over, by another worker or after a crash, do nothing.
        workflow_id = f"job-{job.id}-{job.created_at.timestamp()}"
        with SetWorkflowID(workflow_id), SetEnqueueOptions(priority=job.priority):
            DBOS.enqueue_workflow(job.lane, _job, job.id)
        Job.objects.filter(id=job.id).update(handed_over=True)
        DBOS.wake_queue(job.lane)


@DBOS.workflow(name="leanwall.job")
def _job(job_id: int) -> None:
    try:
        while _step(job_id):
            pass
    finally:
        connection.close()


@DBOS.step(name="leanwall.step", retries_allowed=True, max_attempts=100, max_interval_seconds=30)
def _step(job_id: int) -> bool:
    try:
        job = Job.objects.filter(id=job_id).first()
        if job is None:
            return False
        if not job.started:
            Job.objects.filter(id=job_id).update(started=True)
        if import_string(settings.JOBS[job.name])(job.subject):
            return True
        Job.objects.filter(id=job_id).delete()
    except DatabaseError:
        connection.close()  # So that the retry connects afresh.
        raise
    return False
