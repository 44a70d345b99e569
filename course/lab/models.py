import re
import uuid
from dataclasses import fields
from functools import cached_property
from typing import Any

from django.db import models
from django.db.models.functions import Length
from django.dispatch import receiver
from django.urls import reverse

from course.agent.state import Setup, State
from course.agent.tally import Row
from course.classroom.enrolment import joined
from course.classroom.models import Cohort, User
from course.classroom.quota import Sizes
from course.cockpit.models import StoredTranscript
from course.scenarios import stored_scenario
from course.scenarios.recordings import recording_named
from course.site.batch import Parameter
from course.site.json_field import ExactJSONField
from course.wall.policy import Policy

OWN_TASK_NAME = re.compile(r"task-[0-9a-f]{32}")


def own_task_name(id: uuid.UUID) -> str:
    """The scenario name of a learner's own task. It holds none of their words."""
    return f"task-{id.hex}"


class Trial(models.Model):
    """Runs that were started together. Arms side by side are a trial of one seed."""

    id = models.UUIDField(primary_key=True, default=uuid.uuid4)
    owner = models.ForeignKey(User, models.CASCADE)
    cohort = models.ForeignKey(Cohort, models.SET_NULL, null=True)
    title = models.CharField(max_length=300)
    lab_id = models.CharField(max_length=80, blank=True, help_text="The lesson's lab, if any.")
    own_task = models.CharField(
        max_length=40, blank=True, db_index=True, help_text="Its scenario, if a learner wrote it."
    )
    withheld = models.BooleanField(default=False, help_text="From staff, until it is handed in.")
    forked_from = models.CharField(max_length=100, blank=True, help_text="A transcript's id.")
    replays = models.BooleanField(default=False, help_text="Whether kept replies may be served.")
    fingerprint = models.CharField(max_length=16, blank=True, help_text="Of what was started.")
    created_at = models.DateTimeField(auto_now_add=True)

    def get_absolute_url(self) -> str:
        return reverse("experiment" if self.is_experiment else "trial", args=[self.id])

    @property
    def is_experiment(self) -> bool:
        """Whether it is a two-by-two. The task editor starts one as if the task were a lab."""
        return bool(self.own_task) and self.lab_id == self.own_task

    def is_visible_to(self, user: User) -> bool:
        return self.owner_id == user.id or (not self.withheld and user.oversees(self.cohort))

    @property
    def topic(self) -> str:
        return f"trial.{self.id}"


class Run(models.Model):
    trial = models.ForeignKey(Trial, models.CASCADE, related_name="runs")
    stored = models.OneToOneField(StoredTranscript, models.CASCADE)
    setup_json = ExactJSONField()
    progress = ExactJSONField(help_text="The rest of the state: the world and its checkpoints.")
    revision = models.PositiveIntegerField(default=0, help_text="Every write is conditional on it.")
    asked_at = models.DateTimeField(null=True, help_text="When the present wall was handed over.")
    reply = ExactJSONField(null=True, help_text="Received, and not yet acted on.")

    # A tally.Row, copied out so that a trial can be summed without opening each transcript.
    arm = models.CharField(max_length=150)
    seed = models.IntegerField()
    crowding = models.IntegerField(null=True)
    outcome = models.CharField(max_length=10, blank=True)
    kind = models.CharField(max_length=20, blank=True)
    tokens_read = models.PositiveIntegerField()
    largest_wall = models.PositiveIntegerField()
    cost = models.FloatField(null=True)
    seconds = models.FloatField()
    model = models.TextField(blank=True)
    advised = models.BooleanField(default=False)
    replayed = models.BooleanField(default=False)
    reason = models.TextField(blank=True)

    class Meta:
        ordering = ("id",)

    @cached_property
    def setup(self) -> Setup:
        return Setup.from_json(self.setup_json, stored_scenario(self.setup_json))

    @cached_property
    def state(self) -> State:
        parts = {"setup": self.setup_json, "transcript": self.stored.data, **self.progress}
        return State.from_json(parts, self.setup.scenario)

    @property
    def row(self) -> Row:
        return Row(**{field.name: getattr(self, field.name) for field in fields(Row)})


def state_of(transcript_id: str) -> State | None:
    """The state behind a recording or a run. An imported log or a thought has none."""
    if recording := recording_named(transcript_id):
        return recording.state
    run = Run.objects.filter(stored__in=StoredTranscript.with_id(transcript_id)).first()
    return run.state if run else None


class KeptReply(models.Model):
    """A local model's reply. The key is a digest of the weights and the request."""

    key = models.CharField(max_length=64, primary_key=True)
    asker = models.ForeignKey(User, models.CASCADE)
    reply = ExactJSONField()
    kept_at = models.DateTimeField(auto_now_add=True)


class SavedPolicy(models.Model):
    owner = models.ForeignKey(User, models.CASCADE)
    name = models.CharField(max_length=60)
    rules = ExactJSONField()

    class Meta:
        ordering = ("name",)
        constraints = (models.UniqueConstraint("owner", "name", name="one_policy_of_each_name"),)

    @property
    def policy(self) -> Policy:
        return Policy.from_json(self.rules)


class Download(models.Model):
    """The progress of a model's download. The row is deleted when the model is ready."""

    model = models.CharField(max_length=40, primary_key=True)
    stage = models.CharField(max_length=200, default="Starting")
    done = models.PositiveBigIntegerField(default=0)
    total = models.PositiveBigIntegerField(default=0)
    error = models.TextField(blank=True)


class LogImport(models.Model):
    """A large log that waits for a worker, or one that held several conversations.

    Its bytes are deleted once they have been read.
    """

    id = models.UUIDField(primary_key=True, default=uuid.uuid4)
    owner = models.ForeignKey(User, models.CASCADE)
    title = models.CharField(max_length=100)
    data = models.BinaryField()
    size = models.PositiveIntegerField()
    stage = models.CharField(max_length=100, default="Waiting for a worker")
    error = models.TextField(blank=True)
    opens_at = models.CharField(max_length=100, blank=True, help_text="The page to go on to.")
    created_at = models.DateTimeField(auto_now_add=True)

    def get_absolute_url(self) -> str:
        return reverse("import-progress", args=[self.id])

    @property
    def topic(self) -> str:
        return f"import.{self.id}"


class LogConversation(models.Model):
    """One of a log's several conversations, with the figures that their list shows."""

    log = models.ForeignKey(LogImport, models.CASCADE, related_name="conversations")
    stored = models.OneToOneField(StoredTranscript, models.CASCADE, related_name="in_log")
    model_calls = models.PositiveIntegerField()
    tokens_read = models.PositiveBigIntegerField()


def sizes(owner: Parameter) -> Sizes:
    """What a person's runs, logs and policies take of their quota."""
    return [
        StoredTranscript.objects.filter(owner=owner).values(amount=models.F("size")),
        LogImport.objects.filter(owner=owner).values(amount=models.F("size")),
        SavedPolicy.objects.filter(owner=owner).values(amount=Length("rules")),
    ]


@receiver(joined)
def move_earlier_runs(user: User, cohort: Cohort, **_: Any) -> None:
    for rows in (Trial.objects.all(), StoredTranscript.objects.filter(private=False)):
        rows.filter(owner=user, cohort=None).update(cohort=cohort)
