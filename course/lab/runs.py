"""Starting, storing, cancelling and resuming runs."""

from collections.abc import Sequence
from dataclasses import asdict, replace

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from course.agent.faults import ModelError
from course.agent.loop import halt
from course.agent.models import PERSON
from course.agent.state import State
from course.agent.tally import Row
from course.classroom.models import User
from course.cockpit.models import StoredTranscript
from course.errors import BadInputError
from course.jobs import queue
from course.lab.models import Run, Trial
from course.live.topics import publish

JOB = "run"
MOST_WAITING = 200
MOST_SIDE_BY_SIDE = 4
RESUMABLE = ("cancelled", "error")


@transaction.atomic
def launch(
    owner: User, states: Sequence[State], *, lab_id: str = "", forked_from: str = ""
) -> Trial:
    _check_room(owner, len(states))
    arms = ", ".join(dict.fromkeys(state.setup.arm.name for state in states))
    first = states[0]
    title = first.transcript.title if len(states) == 1 else f"{first.setup.scenario.title}: {arms}"
    trial = Trial.objects.create(
        owner=owner, title=title[:300], lab_id=lab_id, forked_from=forked_from
    )
    for state in states:
        stored = StoredTranscript.keep(owner, state.transcript)
        setup = state.setup.to_json()
        run = Run.objects.create(trial=trial, stored=stored, setup_json=setup, **_columns(state))
        _enqueue(run, among=len(states))
    return trial


@transaction.atomic
def store(run: Run, state: State, *, going_on: bool = False) -> bool:
    """False if the run has moved on since it was read, in which case nothing is written."""
    asked_at = timezone.now() if going_on and not state.verdict else None
    changes = {"revision": run.revision + 1, "reply": None, "asked_at": asked_at, **_columns(state)}
    if not unchanged(run).update(**changes):
        return False
    if going_on:  # Without reading it all back.
        vars(run).update(changes, state=state)
    StoredTranscript.objects.filter(id=run.stored_id).update(data=state.transcript.to_json())
    publish(run.trial.topic)
    if state.verdict:
        publish("queue")  # Everyone waiting moves up.
    return True


def unchanged(run: Run) -> QuerySet[Run]:
    return Run.objects.filter(id=run.id, revision=run.revision)


def cancel(trial: Trial) -> None:
    """Takes effect at once, with or without a worker. One in mid-call notices and hangs up."""
    while unfinished := list(trial.runs.filter(outcome="").select_related("stored")):
        with transaction.atomic():
            queue.withdraw(JOB, [str(run.id) for run in unfinished])
            for run in unfinished:
                store(run, halt(run.state, ModelError("The run was cancelled.", "cancelled")))


@transaction.atomic
def resume(trial: Trial) -> None:
    """Runs that were cancelled or broke go on from their last iteration."""
    stopped = list(trial.runs.filter(outcome__in=RESUMABLE).select_related("stored"))
    _check_room(trial.owner, len(stopped))
    for run in stopped:
        unjudged = replace(run.state.transcript, verdict=None, exhibit={})
        if store(run, replace(run.state, transcript=unjudged)):
            _enqueue(run, among=len(stopped))


def lane_of(run: Run) -> str:
    return "local" if run.setup.model.file else "remote"


def _enqueue(run: Run, among: int) -> None:
    if run.setup.model.name == PERSON:
        return
    owner = run.trial.owner
    urgency = queue.Urgency.PRESENTER if owner.teaches else queue.Urgency.LEARNER
    if among > MOST_SIDE_BY_SIDE:
        urgency = queue.Urgency.BACKGROUND
    queue.enqueue(JOB, str(run.id), lane=lane_of(run), owner=str(owner.id), urgency=urgency)


def _check_room(owner: User, more: int) -> None:
    if (waiting := queue.jobs_of(str(owner.id))) + more > MOST_WAITING:
        raise BadInputError(
            f"You may have {MOST_WAITING} runs waiting, and this would make {waiting + more}. "
            "Let some finish, or cancel them."
        )


def _columns(state: State) -> dict[str, object]:
    return {"progress": state.progress_json(), **asdict(Row.of(state))}
