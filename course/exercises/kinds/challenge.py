"""A lab challenge: the learner's policy, under the exercise's budget, on seeds nobody has seen."""

import yaml

from course.agent import loop
from course.agent.state import Arm, Setup
from course.agent.walkthrough import walk_through
from course.classroom.models import User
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


class ChallengeForm(AnswerForm):
    policy = TextField()


class Challenge(Kind):
    name = "challenge"
    form = ChallengeForm
    marks_itself = True
    offers_policies = True
    trial_label = "Checked by"

    def as_submitted(self, owner: User, answers: Json) -> Json:
        """Add a copy of the policy's rules, since the saved policy can be changed afterwards."""
        saved = SavedPolicy.objects.filter(owner=owner, name=answers.get("policy", "")).first()
        if saved is None:
            raise BadInputError("Choose one of your saved policies first.")
        return answers | {"rules": saved.policy.to_yaml()}

    def trial_for(self, exercise: Exercise, submission: Submission) -> Trial:
        world, owner = exercise.world, submission.owner
        assert world is not None and world.budget is not None
        model = ready_model(owner)
        policy = Policy.from_json(yaml.safe_load(submission.answers["rules"]))
        policy = policy.changed(budget=min(policy.limit or world.budget, world.budget), reserve=0)
        arm = Arm.of(world.scenario, policy, world.arm.formulation)
        first = hidden_seed(owner.id, exercise.id, submission.version)
        setups = [
            Setup(world.scenario, arm, first + n, world.dials, model, run_caps())
            for n in range(world.seeds)
        ]
        walk_through(setups[0])  # This raises at once if the pinned blocks cannot fit.
        return runs.launch(owner, list(map(loop.start, setups)), cohort=submission.cohort)

    def share_right(self, prompt: Json, submission: Submission) -> float | None:
        checks = submission.runs
        if not checks or not all(map(_is_conclusive, checks)):
            return None
        return sum(run.outcome == "passed" for run in checks) / len(checks)

    def check_error(self, submission: Submission) -> str:
        broken = (run for run in submission.runs if run.outcome and not _is_conclusive(run))
        return next((run.reason or "A run stopped." for run in broken), "")


def _is_conclusive(run: Run) -> bool:
    """Not fitting the budget is the policy's failure. Any other fault leaves it unchecked."""
    return run.row.is_judged or run.kind == "budget"
