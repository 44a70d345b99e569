import uuid
from functools import cached_property

from django.db import models
from django.urls import reverse
from pydantic import TypeAdapter

from course.agent.decisions import Decision
from course.agent.models import Model
from course.classroom.models import Cohort, User
from course.classroom.quota import Sizes
from course.cockpit.models import StoredTranscript
from course.site.batch import Parameter
from course.site.json_field import ExactJSONField
from course.wall.transcript import Transcript
from course.wall.wire import Json
from course.why.search.report import Report

DECISION = TypeAdapter(Decision)


class Probe(models.Model):
    """One decision that is asked for again: once on an edited wall, or many times to find why.

    Only its owner sees it. It holds a copy of the wall, so it is deleted with its transcript.
    """

    class Kind(models.TextChoices):
        FORK = "fork"
        SEARCH = "search"

    class Status(models.TextChoices):
        RUNNING = "running"
        STOPPED = "stopped"
        DONE = "done"

    id = models.UUIDField(primary_key=True, default=uuid.uuid4)
    kind = models.CharField(max_length=10, choices=Kind)
    owner = models.ForeignKey(User, models.CASCADE)
    cohort = models.ForeignKey(Cohort, models.SET_NULL, null=True)
    source = models.CharField(max_length=300, help_text="A transcript's id, or a script's.")
    stored = models.ForeignKey(StoredTranscript, models.CASCADE, null=True)
    number = models.PositiveIntegerField(help_text="Of the iteration.")
    model_name = models.TextField()
    sent_json = ExactJSONField(help_text="A transcript of the one call, with no reply.")
    decision_json = ExactJSONField(help_text="The original decision.")
    options = ExactJSONField(help_text="A fork's edits, or a search's phrase.")
    fingerprint = models.CharField(max_length=16, help_text="Of what was started.")
    limit = models.PositiveIntegerField(default=1, help_text="The most calls that it may make.")
    seconds_allowed = models.FloatField(help_text="It stops once its calls have taken this long.")
    status = models.CharField(max_length=10, choices=Status, default=Status.RUNNING)
    turn = models.PositiveIntegerField(default=0, help_text="Only this turn's job may write.")
    note = models.TextField(blank=True, help_text="Why it stopped.")
    replies = ExactJSONField(default=list)
    report_json = ExactJSONField(null=True)
    size = models.PositiveIntegerField(help_text="In bytes, for the quota.")
    created_at = models.DateTimeField(auto_now_add=True)

    def get_absolute_url(self) -> str:
        return reverse("probe", args=[self.id])

    @property
    def topic(self) -> str:
        return f"probe.{self.id}"

    @property
    def model(self) -> Model:
        return Model(self.model_name)

    @cached_property
    def sent(self) -> Transcript:
        return Transcript.from_json(self.sent_json)

    @cached_property
    def decision(self) -> Decision:
        return DECISION.validate_python(self.decision_json)

    @cached_property
    def report(self) -> Report | None:
        return Report.from_json(self.report_json) if self.report_json else None

    def to_json(self) -> Json:
        return {
            "kind": self.kind,
            "transcript": self.source,
            "iteration": self.number,
            "model": self.model.title,
            "created_at": self.created_at,
            "sent": self.sent_json,
            "decision": self.decision_json,
            **self.options,
            "replies": self.replies,
            "report": self.report_json,
        }


def sizes(owner: Parameter) -> Sizes:
    """What a person's forks of logs and searches take of their quota."""
    return [Probe.objects.filter(owner=owner).values(amount=models.F("size"))]
