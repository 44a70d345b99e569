"""A lab challenge: the learner's policy, under the exercise's budget, on seeds nobody has seen."""

import yaml

from course.agent import loop
from course.agent.state import Arm, Setup
from course.agent.walkthrough import walk_through
from course.classroom.models import User
from course.errors import BadInputError
from course.exercises.kinds import hidden_seed
from course.lab import runs
from course.lab.models import SavedPolicy, Trial
from course.markup.lesson import Exercise
from course.metering.offer import ready_model, run_caps
from course.wall.policy import Policy
from course.wall.wire import Json


def with_rules(owner: User, answers: Json) -> Json:
    """The policy as it is now, since the saved one can be changed afterwards."""
    saved = SavedPolicy.objects.filter(owner=owner, name=answers.get("policy", "")).first()
    if saved is None:
        raise BadInputError("Choose one of your saved policies first.")
    return answers | {"rules": saved.policy.to_yaml()}


def check(owner: User, exercise: Exercise, answers: Json, version: int) -> Trial:
    task = exercise.task
    assert task is not None and task.budget is not None
    model = ready_model(owner)
    policy = Policy.from_json(yaml.safe_load(answers["rules"]))
    policy = policy.changed(budget=min(policy.limit or task.budget, task.budget), reserve=0)
    arm = Arm.of(task.scenario, policy, task.arm.formulation)
    first = hidden_seed(owner.id, exercise.id, version)
    setups = [
        Setup(task.scenario, arm, first + n, task.dials, model, run_caps())
        for n in range(task.seeds)
    ]
    walk_through(setups[0])  # Says so now if the pinned blocks cannot fit.
    return runs.launch(owner, [loop.start(setup) for setup in setups])
