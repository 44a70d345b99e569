"""Starting, stopping and continuing probes."""

import json
from dataclasses import replace

from django.db import transaction
from django.db.models import F, QuerySet

from course.agent.decisions import Decision
from course.agent.models import Model
from course.classroom import quota
from course.classroom.models import User
from course.jobs import queue
from course.lib.digests import digest
from course.lib.errors import BadInputError
from course.live.topics import publish
from course.metering.allowed import allowance
from course.wall.blocks import Wall
from course.wall.transcript import Iteration, Transcript
from course.wall.wire import Json
from course.why.models import DECISION, Probe
from course.why.sources import Source

JOB = "probe"
MOST_RUNNING = 4
MOST_CALLS, MORE_CALLS = 480, 48


def start(
    owner: User,
    kind: Probe.Kind,
    source: Source,
    number: int,
    model: Model,
    iteration: Iteration,
    options: Json,
    limit: int = 1,
) -> Probe:
    """Queue `iteration` for `model`. A double click returns the probe that is already running."""
    original = source.transcript
    decision = Decision.made(original, original.iterations[number - 1])
    sent = _alone(iteration, original).to_json()
    written = json.dumps([kind, source.id, number, model.name, sent, options])
    is_private = source.stored is not None and source.stored.private
    probe = Probe(
        kind=kind,
        owner=owner,
        cohort=None if is_private else owner.cohort,
        source=source.id,
        stored=source.stored,
        number=number,
        model_name=model.name,
        sent_json=sent,
        decision_json=DECISION.dump_python(decision, mode="json"),
        options=options,
        fingerprint=digest(written, str(limit), length=16),
        limit=limit,
        seconds_allowed=allowance().seconds,
        size=len(written),
    )
    with transaction.atomic():
        running = _running_for(owner)
        if duplicate := running.filter(fingerprint=probe.fingerprint).first():
            return duplicate
        _check_room(running)
        quota.check(owner, probe.size)
        probe.save(force_insert=True)
        _enqueue(probe)
    return probe


@transaction.atomic
def stop(probe: Probe) -> None:
    """Stop at once, with or without a worker. A worker in mid-call then abandons it."""
    running = Probe.objects.filter(id=probe.id, status=Probe.Status.RUNNING)
    running.update(status=Probe.Status.STOPPED, note="You stopped it.", turn=F("turn") + 1)
    queue.withdraw(JOB, [subject_of(probe)])
    publish(probe.topic)


@transaction.atomic
def resume(probe: Probe) -> None:
    """Go on from the last reply, with a fresh allowance of time and, at the limit, more calls."""
    running = _running_for(probe.owner)
    if probe.status == Probe.Status.STOPPED and can_resume(probe):
        _check_room(running)
        quota.check(probe.owner, 0)
        next_turn(
            probe,
            status=Probe.Status.RUNNING,
            note="",
            limit=probe.limit + more_calls(probe),
            seconds_allowed=seconds_of(probe) + allowance().seconds,
        )


def more_calls(probe: Probe) -> int:
    """How far continuing would raise a search's limit."""
    is_at_limit = probe.report is not None and probe.report.calls >= probe.limit
    return min(MORE_CALLS, MOST_CALLS - probe.limit) if is_at_limit else 0


def can_resume(probe: Probe) -> bool:
    return probe.report is None or probe.report.calls < MOST_CALLS


def seconds_of(probe: Probe) -> float:
    return float(sum(reply.get("seconds") or 0 for reply in probe.replies))


@transaction.atomic
def next_turn(probe: Probe, **changes: object) -> None:
    """Hand the probe to a new job, at the back of the queue."""
    if in_turn(probe).update(turn=probe.turn + 1, **changes):
        probe.turn += 1
        _enqueue(probe)
        publish(probe.topic)


def in_turn(probe: Probe) -> QuerySet[Probe]:
    """The probe's row, unless it has been stopped, deleted or handed on since it was read."""
    return Probe.objects.filter(id=probe.id, turn=probe.turn)


def subject_of(probe: Probe) -> str:
    return f"{probe.id} {probe.turn}"


def _running_for(owner: User) -> QuerySet[Probe]:
    User.objects.select_for_update().get(id=owner.id)  # A second click waits for the first.
    return Probe.objects.filter(owner=owner, status=Probe.Status.RUNNING)


def _check_room(running: QuerySet[Probe]) -> None:
    if running.count() >= MOST_RUNNING:
        raise BadInputError(
            f"You have {MOST_RUNNING} searches and forks running. Let one finish, or stop it."
        )


def _enqueue(probe: Probe) -> None:
    lane = "local" if probe.model.file else "remote"
    queue.enqueue(JOB, subject_of(probe), lane=lane, owner=str(probe.owner_id))


def _alone(iteration: Iteration, original: Transcript) -> Transcript:
    """A transcript of just this call."""
    placements = tuple(iteration.wall.placements)
    blocks = tuple({p.block.id: p.block for p in placements}.values())
    only = replace(iteration, wall=Wall(placements))
    return Transcript(original.title, original.origin, blocks, (only,))
