"""The worker's side of the queue. DBOS orders the jobs, retries them and recovers them.

A job is a function of its subject. It may be started twice, so it keeps its progress in its
subject's own rows, and goes on from there.
"""

import logging
import sqlite3
import threading
import time
from contextlib import closing
from dataclasses import dataclass
from datetime import datetime, timedelta

from dbos import DBOS, SetEnqueueOptions, SetWorkflowID
from django.conf import settings
from django.db import Error, connection
from django.utils import timezone
from django.utils.module_loading import import_string

from course import config
from course.jobs import heartbeats, routines
from course.jobs.direct import Address
from course.jobs.models import Job
from course.jobs.queue import LANES
from course.site.log_format import cause_of
from course.site.storage import data_file

POLL_SECONDS = 0.1
CHORE_SECONDS = 300
RETRY_SECONDS = heartbeats.INTERVAL.total_seconds()
HISTORY_KEPT = timedelta(hours=1)
# DBOS would derive this from the code, and an upgrade would then strand the jobs in flight.
# They are also stored under the names of the workflows and the step below.
APPLICATION_VERSION = "1"
DATABASE_IS_DOWN = "The worker cannot use the database, and will try again: %s"
logger = logging.getLogger(__name__)


@dataclass
class _Every:
    seconds: float
    _next: float = 0

    def is_due(self) -> bool:
        if is_due := time.monotonic() >= self._next:
            self._next = time.monotonic() + self.seconds
        return is_due


def work(worker: str, address: Address, stopping: threading.Event) -> None:
    heartbeat, chores = _Every(heartbeats.INTERVAL.total_seconds()), _Every(CHORE_SECONDS)
    is_launched, connected_since = False, timezone.now()
    while not stopping.wait(POLL_SECONDS):
        try:
            if heartbeat.is_due():
                # This comes first, so that no other worker adopts the jobs that launching resumes.
                heartbeats.beat(worker, **vars(address))
                if not is_launched:
                    _launch(worker)
                    is_launched = True
                if routines.reset_future_times():
                    # DBOS would wait for the tick after the last that it fired, however far off.
                    DBOS.delete_schedule("tick")
                    _schedule_ticks()
                    connected_since = timezone.now()
                for dead in heartbeats.expired(connected_since):
                    DBOS.recover_workflows([dead.worker])
                    heartbeats.forget(dead)
            _hand_over_new_jobs()
            if chores.is_due():
                _do_chores()
        except Exception as error:  # Django and DBOS raise different errors for a lost database.
            logger.warning(DATABASE_IS_DOWN, cause_of(error))
            connection.close()
            stopping.wait(RETRY_SECONDS)
            connected_since = timezone.now()


def _launch(worker: str) -> None:
    DBOS.destroy()  # An earlier attempt may have stopped halfway, if the database was down.
    DBOS(
        config={
            "name": "leanwall",
            "system_database_url": _system_database(),
            "application_version": APPLICATION_VERSION,
            "executor_id": worker,
            # DBOS logs a traceback for each retry, where `work` logs one line.
            "log_level": "CRITICAL",
            "scheduler_polling_interval_sec": 5,
            "sys_db_pool_size": 8,
        }
    )
    DBOS.launch()
    for lane, width in LANES.items():
        DBOS.register_queue(lane, worker_concurrency=width, polling_interval_sec=0.5)
    _schedule_ticks()


def _schedule_ticks() -> None:
    every = f"*/{routines.tick_seconds()} * * * * *"
    DBOS.apply_schedules([{"schedule_name": "tick", "workflow_fn": _tick, "schedule": every}])


def _system_database() -> str:
    if url := config.setting("DATABASE_URL"):
        return url
    file = data_file("jobs.sqlite3")
    with closing(sqlite3.connect(file)) as database:
        database.execute("PRAGMA journal_mode=WAL")
    return f"sqlite:///{file}"


def _hand_over_new_jobs() -> None:
    if not (jobs := list(Job.objects.filter(handed_over=False).order_by("priority", "id")[:50])):
        return
    for job in jobs:
        # With a fixed id, a second hand-over, by another worker or after a crash, does nothing.
        workflow_id = f"job-{job.id}-{job.created_at.timestamp()}"
        with SetWorkflowID(workflow_id), SetEnqueueOptions(priority=job.priority):
            DBOS.enqueue_workflow(job.lane, _job, job.id)
    Job.objects.filter(id__in=[job.id for job in jobs]).update(handed_over=True)
    for lane in {job.lane for job in jobs}:
        DBOS.wake_queue(lane)


def _do_chores() -> None:
    for chore in settings.CHORES:
        routines.guarded(import_string(chore))
    finished = DBOS.list_workflows(
        status=["SUCCESS", "ERROR", "CANCELLED"],
        end_time=(timezone.now() - HISTORY_KEPT).isoformat(),
        limit=2000,
        load_input=False,
        load_output=False,
    )
    if finished:
        DBOS.delete_workflows([workflow.workflow_id for workflow in finished])


@DBOS.workflow(name="leanwall.tick")
def _tick(scheduled_for: datetime, context: object) -> None:
    try:
        routines.run_due()
    except Error:
        pass  # No routine was claimed, and the next tick tries again.
    finally:
        connection.close()


@DBOS.workflow(name="leanwall.job")
def _job(job_id: int) -> None:
    """Never end in an error, since DBOS would not start the job again."""
    while True:
        try:
            return _step(job_id)
        except Exception:  # DBOS retries the step, but not its own records of it on a full disk.
            time.sleep(RETRY_SECONDS)


@DBOS.step(name="leanwall.step", retries_allowed=True, max_attempts=10_000, max_interval_seconds=10)
def _step(job_id: int) -> None:
    try:
        if job := Job.objects.filter(id=job_id).first():
            Job.objects.filter(id=job_id).update(started=True)
            import_string(settings.JOBS[job.name])(job.subject)
            job.delete()
            # This fills the places that earlier jobs freed, without waiting for DBOS's next poll.
            DBOS.wake_queue(job.lane)
    except Error:
        connection.close()  # The retry then opens a new connection.
        raise
