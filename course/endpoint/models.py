from typing import Any
from uuid import UUID

from django.db import models, transaction
from django.dispatch import receiver
from django.urls import reverse

from course.classroom.enrolment import joined
from course.classroom.models import Cohort, User
from course.cockpit.models import StoredTranscript
from course.site.json_field import ExactJSONField


class Key(models.Model):
    """A personal key. Only its hash is kept, so a copy of the database opens nothing."""

    owner = models.ForeignKey(User, models.CASCADE)
    digest = models.CharField(max_length=64, unique=True)
    name = models.CharField(max_length=60, blank=True)
    ending = models.CharField(max_length=4, help_text="To tell keys apart.")
    created_at = models.DateTimeField(auto_now_add=True)
    used_at = models.DateTimeField(null=True, help_text="To the minute.")


class AgentRun(models.Model):
    """The calls of one run of a person's own agent. It has its transcript's id."""

    stored = models.OneToOneField(
        StoredTranscript, models.CASCADE, primary_key=True, related_name="agent_run"
    )
    # These four repeat the transcript's, so that a list need not read its large row.
    owner = models.ForeignKey(User, models.CASCADE)
    cohort = models.ForeignKey(Cohort, models.CASCADE, null=True)
    title = models.CharField(max_length=300)
    withheld = models.BooleanField(default=True, help_text="From staff, until it is handed in.")
    model = models.CharField(max_length=200)
    calls = models.PositiveIntegerField(default=0, help_text="Every write is conditional on it.")
    tokens_read = models.PositiveBigIntegerField(default=0)
    last_call = ExactJSONField(help_text="A matching.LastCall, by which the next is recognised.")
    created_at = models.DateTimeField(auto_now_add=True)
    called_at = models.DateTimeField()

    class Meta:
        indexes = (models.Index(fields=("owner", "-called_at"), name="latest_agent_runs"),)

    def get_absolute_url(self) -> str:
        return reverse("transcript", args=[self.pk])

    @property
    def id(self) -> UUID:
        return self.stored_id

    @transaction.atomic
    def hand_in(self) -> None:
        """Show it to staff as it stands. Its agent's later calls start another run."""
        for table in (AgentRun, StoredTranscript):
            table._default_manager.filter(pk=self.pk).update(withheld=False)


def runs_topic(user: User) -> str:
    return f"agent-runs.{user.id}"


@receiver(joined)
def move_earlier_runs(user: User, cohort: Cohort, **_: Any) -> None:
    AgentRun.objects.filter(owner=user, cohort=None).update(cohort=cohort)
