"""A lab challenge: the learner's policy, under the exercise's budget, on seeds nobody has seen.

It is scored by runs on a model, or by its walls alone, as in challenge_walls.py.
"""

import yaml

from course.agent import loop
from course.agent.models import PERSON, Model
from course.agent.state import Arm, Setup
from course.agent.walkthrough import walk_through
from course.classroom.models import User
from course.exercises.kinds import challenge_walls
from course.exercises.kinds.base import AnswerForm, Kind, hidden_seed
from course.exercises.models import Submission
from course.lab import runs
from course.lab.models import Run, SavedPolicy, Trial
from course.lib.errors import BadInputError
from course.markup.lesson import Exercise
from course.metering.allowed import ready_model, run_caps
from course.site.form_fields import TextField
from course.wall.policy import Policy
from course.wall.wire import Json

PRACTICE_SEED = 1
"""The seed that the builder opens on."""


class ChallengeForm(AnswerForm):
    policy = TextField()


class Challenge(Kind):
    name = "challenge"
    form = ChallengeForm
    marks_itself = True
    offers_policies = True
    trial_label = "Checked by"

    def as_submitted(self, owner: User, answers: Json) -> Json:
        """Add a copy of the policy, since the saved one can be changed afterwards."""
        saved = SavedPolicy.objects.filter(owner=owner, name=answers.get("policy", "")).first()
        if saved is None:
            raise BadInputError("Choose one of your saved policies first.")
        policy = saved.policy
        if policy.chosen:
            raise BadInputError(
                f"{policy.name} uses the author’s own choice of lines, which a challenge does not "
                "allow. In the builder, set “Lines of the material” to “all”."
            )
        code = {"code": policy.code} if policy.code else {}
        return answers | {"rules": policy.changed(code="").to_yaml()} | code

    def check(self, exercise: Exercise, submission: Submission) -> Json:
        world = exercise.world
        assert world is not None
        arm = Arm.of(world.scenario, _policy_of(submission), world.arm.formulation)
        practice = Setup(world.scenario, arm, PRACTICE_SEED, world.dials, Model(PERSON))
        if practice.runs_code:
            walk_through(practice)  # An error may quote its world, so this one is not hidden.
        if world.check == "walls":
            return challenge_walls.check(exercise, practice)
        challenge_walls.walk_in_secret(_setups(exercise, submission)[0])
        return {}

    def trial_for(self, exercise: Exercise, submission: Submission) -> Trial | None:
        if "worlds" in submission.result:
            return None
        states = list(map(loop.start, _setups(exercise, submission)))
        return runs.launch(submission.owner, states, cohort=submission.cohort)

    def share_right(self, prompt: Json, submission: Submission) -> float | None:
        if worlds := submission.result.get("worlds"):
            return float(submission.result["passed"] / len(worlds))
        checks = submission.runs
        if not checks or not all(map(_is_conclusive, checks)):
            return None
        return sum(run.outcome == "passed" for run in checks) / len(checks)

    def check_error(self, submission: Submission) -> str:
        broken = (run for run in submission.runs if run.outcome and not _is_conclusive(run))
        return next((run.reason or "A run stopped." for run in broken), "")


def _policy_of(submission: Submission) -> Policy:
    rules = yaml.safe_load(submission.answers["rules"])
    return Policy.from_json(rules | {"code": submission.answers.get("code", "")})


def _setups(exercise: Exercise, submission: Submission) -> list[Setup]:
    """The runs on a model. The budget is imposed on the policy, and each version has new seeds."""
    world, owner, policy = exercise.world, submission.owner, _policy_of(submission)
    assert world is not None and world.budget is not None
    model = ready_model(owner)
    policy = policy.changed(budget=min(policy.limit or world.budget, world.budget), reserve=0)
    arm = Arm.of(world.scenario, policy, world.arm.formulation)
    first = hidden_seed(owner.id, exercise.id, submission.version)
    return [
        Setup(world.scenario, arm, first + n, world.dials, model, run_caps())
        for n in range(world.seeds)
    ]


def _is_conclusive(run: Run) -> bool:
    """Broken code or an unmet budget is the policy's failure. Other faults leave it unchecked."""
    return run.row.is_judged or run.kind in ("budget", "code")
