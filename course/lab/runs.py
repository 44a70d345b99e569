"""Starting, storing, cancelling and resuming runs."""

import json
from collections.abc import Sequence
from dataclasses import replace
from datetime import timedelta

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from course.agent import stop_reasons
from course.agent.faults import ModelError
from course.agent.forks import rewind
from course.agent.loop import halt, start
from course.agent.models import PERSON
from course.agent.state import State
from course.agent.tally import Row
from course.classroom import quota
from course.classroom.models import Cohort, User
from course.cockpit.models import StoredTranscript, content_of
from course.jobs import queue
from course.lab.models import OWN_TASK_NAME, Run, Trial
from course.lib.digests import digest
from course.lib.errors import BadInputError
from course.live.topics import publish
from course.metering.allowed import run_caps

JOB, REPLAY_JOB = "run", "replay"
MOST_WAITING = 200
MOST_SIDE_BY_SIDE = 4
RESUMABLE = ("cancelled", "error")
DOUBLE_CLICK = timedelta(seconds=10)


def launch(
    owner: User,
    states: Sequence[State],
    *,
    lab_id: str = "",
    forked_from: str = "",
    replays: bool = True,
    cohort: Cohort | None = None,
) -> Trial:
    """Start a trial. Asking twice for the same one, as with a double click, returns the first.

    It belongs to `cohort`, or else to the class that its owner's work now goes to. A trial of a
    learner's own task holds that task, so it is withheld from staff.
    """
    scenario = states[0].setup.scenario.name
    own_task = scenario if OWN_TASK_NAME.fullmatch(scenario) else ""
    whose = {"owner": owner, "cohort": cohort or owner.cohort, "withheld": bool(own_task)}
    trial = Trial(
        **whose,
        own_task=own_task,
        title=_title(states)[:300],
        lab_id=lab_id,
        forked_from=forked_from,
        replays=replays,
    )
    stored = [StoredTranscript.of(state.transcript, **whose) for state in states]
    runs = [
        Run(trial=trial, stored=transcript, **_columns(state))
        for state, transcript in zip(states, stored, strict=True)
    ]
    beginnings = (
        json.dumps([run.setup_json, run.progress]) + run.stored.data.value for run in runs
    )
    trial.fingerprint = digest(lab_id, forked_from, str(replays), *beginnings, length=16)
    with transaction.atomic():
        User.objects.select_for_update().get(id=owner.id)  # A second click waits for the first.
        recent = Trial.objects.filter(owner=owner, created_at__gt=timezone.now() - DOUBLE_CLICK)
        if duplicate := recent.filter(fingerprint=trial.fingerprint, runs__outcome="").first():
            return duplicate
        _check_queue_limit(owner, len(runs))
        quota.check(owner, 0)
        trial.save(force_insert=True)
        StoredTranscript.objects.bulk_create(stored)
        for run in Run.objects.bulk_create(runs):
            _enqueue(run, among=len(runs))
    return trial


def launch_without_replay(trial: Trial) -> Trial:
    """The same runs again as a new trial, with every reply from the model itself."""
    states = [_from_the_start(run.state) for run in trial.runs.select_related("stored")]
    place = {"lab_id": trial.lab_id, "forked_from": trial.forked_from}
    return launch(trial.owner, states, **place, replays=False, cohort=trial.cohort)


@transaction.atomic
def store(run: Run, state: State, *, going_on: bool = False) -> bool:
    """Save a run's next state. False, with nothing written, if another write came first.

    With `going_on`, the caller is about to ask the model again, and `run` is updated in place.
    """
    changes = {name: new for name, new in _columns(state).items() if new != getattr(run, name)}
    asked_at = timezone.now() if going_on and not state.verdict else None
    changes |= {"revision": run.revision + 1, "reply": None, "asked_at": asked_at}
    if not unchanged(run).update(**changes):
        return False
    if going_on:
        vars(run).update(changes, state=state)
    StoredTranscript.objects.filter(id=run.stored_id).update(**content_of(state.transcript))
    publish(run.trial.topic)
    if state.verdict:
        publish("queue")  # Every waiting run has a new place in the queue.
    return True


def unchanged(run: Run) -> QuerySet[Run]:
    """The run's row, unless someone has written to it since it was read."""
    return Run.objects.filter(id=run.id, revision=run.revision)


def cancel(trial: Trial) -> None:
    """Cancel a trial at once, with or without a worker. A worker in mid-call then abandons it."""
    while unfinished := list(trial.runs.filter(outcome="").select_related("stored")):
        with transaction.atomic():
            for job in (JOB, REPLAY_JOB):
                queue.withdraw(job, [str(run.id) for run in unfinished])
            for run in unfinished:
                store(run, halt(run.state, ModelError("The run was cancelled.", "cancelled")))


@transaction.atomic
def delete(trials: QuerySet[Trial]) -> None:
    """Cancel trials, and delete them with their transcripts."""
    for trial in trials:
        cancel(trial)
    StoredTranscript.objects.filter(run__trial__in=trials).only("id").delete()
    trials.delete()


@transaction.atomic
def resume(trial: Trial) -> None:
    """Continue cancelled and broken runs from their last iteration, under the present caps."""
    stopped = list(trial.runs.filter(outcome__in=RESUMABLE).select_related("stored"))
    _check_queue_limit(trial.owner, len(stopped))
    caps = run_caps()
    for run in stopped:
        unjudged = replace(run.state.transcript, verdict=None, exhibit={})
        state = replace(run.state, setup=replace(run.setup, caps=caps), transcript=unjudged)
        if capped := stop_reasons.iteration_cap(state):
            store(run, state.ended(capped))
        elif store(run, state):
            _enqueue(run, among=len(stopped))


def lane_of(run: Run) -> str:
    return "local" if run.setup.model.file else "remote"


def queue_for_the_model(run: Run) -> None:
    _add_job(JOB, run, lane_of(run), among=run.trial.runs.count())
    publish(run.trial.topic)


def _title(states: Sequence[State]) -> str:
    if len(states) == 1:
        return states[0].transcript.title
    arms = ", ".join(dict.fromkeys(state.setup.arm.name for state in states))
    return f"{states[0].setup.scenario.title}: {arms}"


def _from_the_start(state: State) -> State:
    first = rewind(state, 1) if state.checkpoints else state
    setup = replace(state.setup, caps=run_caps())
    transcript = replace(first.transcript, origin=start(setup).transcript.origin, verdict=None)
    return replace(first, setup=setup, transcript=transcript)


def _enqueue(run: Run, among: int) -> None:
    if run.setup.model.file and run.trial.replays:
        # A replay needs no model, so it does not wait in the lane of those that do.
        _add_job(REPLAY_JOB, run, "remote", among)
    elif run.setup.model.name != PERSON:
        _add_job(JOB, run, lane_of(run), among)


def _add_job(name: str, run: Run, lane: str, among: int) -> None:
    owner = run.trial.owner
    urgency = queue.Urgency.PRESENTER if owner.teaches else queue.Urgency.LEARNER
    if among > MOST_SIDE_BY_SIDE:
        urgency = queue.Urgency.BACKGROUND
    queue.enqueue(name, str(run.id), lane=lane, owner=str(owner.id), urgency=urgency)


def _check_queue_limit(owner: User, more: int) -> None:
    if (waiting := queue.jobs_of(str(owner.id))) + more > MOST_WAITING:
        raise BadInputError(
            f"You may have {MOST_WAITING} runs waiting, and this would make {waiting + more}. "
            "Let some finish, or cancel them."
        )


def _columns(state: State) -> dict[str, object]:
    row = Row.of(state)
    # A reason can quote a model, and PostgreSQL refuses this character in text.
    columns = vars(row) | {"reason": row.reason.replace("\0", "\ufffd")}
    return {"setup_json": state.setup.to_json(), "progress": state.progress_json(), **columns}
