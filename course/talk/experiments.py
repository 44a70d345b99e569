"""A lab in front of a room: a pair of runs on the slide, and the experiment the room runs."""

from collections.abc import Iterable
from contextlib import suppress
from itertools import islice

from django.db import transaction
from django.db.models import Count, Max, QuerySet

from course.agent import loop
from course.agent.models import PERSON, Model
from course.agent.state import Arm, Setup
from course.classroom.models import Role, User
from course.lab import runs
from course.lab.models import Trial
from course.lib.errors import BadInputError
from course.live.topics import publish
from course.markup.lesson import Lab, Lesson
from course.metering.allowed import models_for, ready_model, run_caps
from course.site.form_fields import cleaned
from course.talk import polls, student_tasks
from course.talk.forms import CommandForm
from course.talk.models import Demonstration, Talk, Way
from course.talk.pool import pool_of

RECENT_TRIALS = 20


def run_pair(talk: Talk, lab: Lab, command: CommandForm) -> None:
    """Run every arm on the next seed, since the same seed would give the same runs."""
    shown, model = _demonstration(talk, lab), ready_model(talk.presenter)
    seed = lab.seed
    if shown.pair:
        runs.cancel(shown.pair)
        seed = shown.pair.runs.values_list("seed", flat=True)[0] + 1
    states = [loop.start(_setup(lab, arm, seed, model)) for arm in lab.arms]
    shown.pair = runs.launch(talk.presenter, states)
    shown.view, shown.shows_recording = "runs", False
    shown.save()


def toggle_recording(talk: Talk, lab: Lab, command: CommandForm) -> None:
    shown = _demonstration(talk, lab)
    shown.shows_recording = not shown.shows_recording
    shown.save()


def switch_view(talk: Talk, lab: Lab, command: CommandForm) -> None:
    shown = _demonstration(talk, lab)
    shown.view, shown.shows_recording = "runs" if shown.view != "runs" else "experiment", False
    shown.save()


def begin(talk: Talk, lab: Lab, command: CommandForm) -> None:
    shown, (way, _, trial) = _demonstration(talk, lab), cleaned(command)["way"].partition(":")
    if shown.way:
        raise BadInputError("The experiment has already been started.")
    if way not in Way.values:
        raise BadInputError("Choose how the room should run the experiment.")
    if way == Way.LIVE:
        ready_model(None)
    shown.dealt_from = next((t for t in dealable(talk, lab) if str(t.id) == trial), None)
    if way == Way.DEALT and shown.dealt_from is None:
        raise BadInputError("Choose a finished trial of this scenario to deal out.")
    shown.way, shown.view, shown.is_seating, shown.shows_recording = way, "experiment", True, False
    shown.title = lab.title[:300]
    shown.prediction = shown.prediction or polls.close_as_prediction(talk, lab.prediction)
    shown.save()
    # Students are seated one at a time, as one transaction for a hall would hold up every vote.
    attendees = User.objects.filter(attendance__talk=talk).order_by("attendance")
    transaction.on_commit(lambda: seat_all(shown, lab, attendees))


def stop(talk: Talk, lab: Lab, command: CommandForm) -> None:
    """Cancel the unfinished runs. The finished ones stay on the slide."""
    shown = _demonstration(talk, lab)
    shown.is_seating = False
    shown.save()
    if shown.way != Way.DEALT:
        for trial in Trial.objects.filter(seats__demonstration=shown, runs__outcome="").distinct():
            runs.cancel(trial)


def reset(talk: Talk, lab: Lab, command: CommandForm) -> None:
    stop(talk, lab, command)
    archive(_demonstration(talk, lab))


def archive(shown: Demonstration) -> None:
    """Store the result for the review, and clear the slide. Students keep their own runs."""
    if pool := pool_of(shown):
        title = shown.title or shown.lab_id
        shown.talk.results.create(title=title, pool=pool.to_json(), prediction=shown.prediction)
    shown.way, shown.is_seating = "", False
    shown.first_seed += shown.seats.all().delete()[0]  # People remember a world they have seen.
    shown.save()


def seat_latecomer(talk: Talk, lesson: Lesson, user: User) -> None:
    """Give someone a seed in each experiment that began without them."""
    labs = {lab.id: lab for lab in student_tasks.labs_of(talk, lesson)}
    seating = talk.demonstrations.filter(is_seating=True, lab_id__in=labs)
    for shown in seating.exclude(seats__user=user):
        seat_all(shown, labs[shown.lab_id], [user])


def seat_all(shown: Demonstration, lab: Lab, users: Iterable[User]) -> None:
    for user in users:
        with suppress(BadInputError):  # Their own queue is full, and their page says so.
            _seat(shown, lab, user)
    publish(shown.talk.room_topic)


@transaction.atomic
def _seat(shown: Demonstration, lab: Lab, user: User) -> None:
    shown = Demonstration.objects.select_for_update().get(id=shown.id)
    if not shown.is_seating or shown.seats.filter(user=user).exists():
        return
    number = shown.seats.aggregate(last=Max("number", default=0))["last"]
    if shown.way == Way.DEALT:
        if (trial := shown.dealt_from) is None:
            return
        seeds = sorted(set(trial.runs.values_list("seed", flat=True)))
        seed = seeds[number % len(seeds)]
    elif shown.way == Way.LIVE and ready_model(None) not in models_for(user):
        return  # The model costs money, and they are in no class. Their page says so.
    else:
        setups = _setups_for(shown, lab, number)
        cohort = shown.talk.cohort
        own = cohort if cohort and user.role_in(cohort) == Role.STUDENT else None
        trial, seed = runs.launch(user, list(map(loop.start, setups)), cohort=own), setups[0].seed
    shown.seats.create(user=user, number=number + 1, seed=seed, trial=trial)


def live_setups(lab: Lab, students: int) -> list[Setup]:
    """Runs that stand for the live experiment in its estimate. Empty if no model is ready."""
    try:
        model = ready_model(None)
    except BadInputError:
        return []
    return [_setup(lab, arm, lab.seed, model) for arm in lab.arms] * max(students, 1)


def dealable(talk: Talk, lab: Lab) -> list[Trial]:
    """The presenter's finished trials of several seeds, at one setting of the dial."""
    own: QuerySet[Trial] = Trial.objects.filter(owner=talk.presenter).exclude(runs__outcome="")
    counted = own.annotate(
        seeds=Count("runs__seed", distinct=True), levels=Count("runs__crowding", distinct=True)
    )
    recent = counted.filter(seeds__gt=1, levels__lte=1).order_by("-created_at")
    setups = ((trial, trial.runs.values_list("setup_json", flat=True)[0]) for trial in recent)
    fitting = (trial for trial, setup in setups if setup["scenario"] == lab.scenario.name)
    return list(islice(fitting, RECENT_TRIALS))


def _setups_for(shown: Demonstration, lab: Lab, number: int) -> list[Setup]:
    if shown.way == Way.PLAYED:  # Neighbours in the list play one world, each on another wall.
        world, arm = divmod(number, len(lab.arms))
        return [_setup(lab, lab.arms[arm], shown.first_seed + world, Model(PERSON))]
    model = ready_model(None)
    return [_setup(lab, arm, shown.first_seed + number, model) for arm in lab.arms]


def _setup(lab: Lab, arm: Arm, seed: int, model: Model) -> Setup:
    return Setup(lab.scenario, arm, seed, lab.dials, model, run_caps())


def _demonstration(talk: Talk, lab: Lab) -> Demonstration:
    return talk.demonstrations.get_or_create(lab_id=lab.id)[0]
