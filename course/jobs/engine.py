"""DBOS: it shares the jobs out, starts each again after a crash, and ticks the scheduler.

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
from course.jobs import routines
from course.jobs.models import Heartbeat, Job
from course.jobs.queue import HEARTBEAT, LANES, SILENT_AFTER
from course.site.log_format import cause_of
from course.site.storage import data_file

POLL_SECONDS = 0.1
CHORE_SECONDS = 300
HISTORY_KEPT = timedelta(hours=1)
# Fixed, because DBOS otherwise derives it from the code and an upgrade would strand pending jobs.
APPLICATION_VERSION = "1"
AWAY = "The worker cannot use the database, and will try again: %s"
logger = logging.getLogger(__name__)
_stranded: set[int] = set()


@dataclass
class _Every:
    seconds: float
    _next: float = 0

    def is_due(self) -> bool:
        if is_due := time.monotonic() >= self._next:
            self._next = time.monotonic() + self.seconds
        return is_due


def work(worker: str, stopping: threading.Event) -> None:
    heartbeat, chores = _Every(HEARTBEAT.total_seconds()), _Every(CHORE_SECONDS)
    is_launched, listening_since = False, timezone.now()
    while not stopping.wait(POLL_SECONDS):
        try:
            if heartbeat.is_due():
                _beat(worker)  # First, so that nobody adopts the jobs that launching resumes.
                if not is_launched:
                    _launch(worker)
                    is_launched = True
                if routines.reset_future_times():
                    # DBOS would wait for the tick after the last that it fired, however far off.
                    DBOS.delete_schedule("tick")
                    _schedule_ticks()
                    listening_since = timezone.now()
                _adopt_orphans(listening_since)
            _rescue_stranded_jobs()
            _hand_over_new_jobs()
            if chores.is_due():
                _do_chores()
        except Exception as error:  # Django and DBOS each have their own for a lost database.
            logger.warning(AWAY, cause_of(error))
            connection.close()
            stopping.wait(HEARTBEAT.total_seconds())
            listening_since = timezone.now()


def expire_heartbeat(worker: str) -> None:
    """As one that has gone silent, so that another worker adopts its jobs at once."""
    Heartbeat.objects.filter(worker=worker).update(at=timezone.now() - SILENT_AFTER)


def _launch(worker: str) -> None:
    DBOS.destroy()  # What an earlier try left, if the database was away.
    DBOS(
        config={
            "name": "leanwall",
            "system_database_url": _system_database(),
            "application_version": APPLICATION_VERSION,
            "executor_id": worker,
            # It logs a traceback for each retry. `work` says it in a line.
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


def _beat(worker: str) -> None:
    Heartbeat.objects.update_or_create(worker=worker, defaults={"at": timezone.now()})


def _hand_over_new_jobs() -> None:
    for job in Job.objects.filter(handed_over=False).order_by("priority", "id")[:50]:
        # The id makes a second hand-over, by another worker or after a crash, do nothing.
        with SetWorkflowID(_workflow_id(job)), SetEnqueueOptions(priority=job.priority):
            DBOS.enqueue_workflow(job.lane, _job, job.id)
        Job.objects.filter(id=job.id).update(handed_over=True)
        DBOS.wake_queue(job.lane)


def _workflow_id(job: Job) -> str:
    return f"job-{job.id}-{job.created_at.timestamp()}-{job.attempt}"


def _rescue_stranded_jobs() -> None:
    """DBOS waits out a lost connection, but gives a job up when it cannot write its own records."""
    for id in list(_stranded):
        if job := Job.objects.filter(id=id).first():
            DBOS.cancel_workflow(_workflow_id(job))
            Job.objects.filter(id=id).update(handed_over=False, attempt=job.attempt + 1)
        _stranded.remove(id)


def _adopt_orphans(listening_since: datetime) -> None:
    """Not just after the database was away, when every worker looks dead to every other."""
    now = timezone.now()
    Heartbeat.objects.filter(at__gt=now + routines.CLOCK_TOLERANCE).update(at=now)
    long_ago = now - SILENT_AFTER
    for silent in Heartbeat.objects.filter(at__lte=long_ago) if listening_since < long_ago else ():
        DBOS.recover_workflows([silent.worker])
        Heartbeat.objects.filter(worker=silent.worker, at=silent.at).delete()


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
        pass  # Nothing was claimed, and the next tick tries again.
    finally:
        connection.close()


@DBOS.workflow(name="leanwall.job")
def _job(job_id: int) -> None:
    try:
        _step(job_id)
    except Exception:
        _stranded.add(job_id)
        raise


@DBOS.step(name="leanwall.step", retries_allowed=True, max_attempts=10_000, max_interval_seconds=10)
def _step(job_id: int) -> None:
    try:
        if job := Job.objects.filter(id=job_id).first():
            Job.objects.filter(id=job_id).update(started=True)
            import_string(settings.JOBS[job.name])(job.subject)
            job.delete()
            # Once DBOS has freed this job's place, so that the next need not wait for a poll.
            threading.Timer(0.03, DBOS.wake_queue, [job.lane]).start()
    except Error:
        connection.close()  # So that the retry connects afresh.
        raise
