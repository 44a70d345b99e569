import secrets
import uuid
from datetime import timedelta

from django.db import models
from django.urls import reverse
from django.utils import timezone

from course.classroom.models import Cohort, User, new_invitation, readable_code
from course.exercises.models import Submission
from course.lab.models import Trial
from course.live.presence import COUNTED
from course.site.json_field import ExactJSONField

CODE_LENGTH = 6
ABANDONED_AFTER = timedelta(hours=2)


def new_code() -> str:
    return readable_code(CODE_LENGTH)


def new_first_seed() -> int:
    return 10_000 + secrets.randbelow(900_000)


class Talk(models.Model):
    """One giving of a lesson, in front of a room."""

    id = models.UUIDField(primary_key=True, default=uuid.uuid4)
    cohort = models.ForeignKey(Cohort, models.CASCADE, null=True)
    presenter = models.ForeignKey(User, models.CASCADE)
    lesson_slug = models.CharField(max_length=255)
    title = models.CharField(max_length=300)
    code = models.CharField(max_length=16, unique=True, default=new_code)
    pairing = models.CharField(max_length=32, default=new_invitation, help_text="Works once.")
    is_rehearsal = models.BooleanField(default=False)
    allows_guests = models.BooleanField(default=False)

    step = models.PositiveIntegerField(default=1)
    is_dark = models.BooleanField(default=False)
    overlay = models.CharField(max_length=12, blank=True, help_text="What covers the slide.")
    subject = models.CharField(max_length=100, blank=True, help_text="What the overlay is of.")
    iteration = models.PositiveIntegerField(default=1, help_text="Where the cockpit points.")
    revision = models.PositiveIntegerField(default=0)
    panels = models.PositiveIntegerField(default=0, help_text="Pages refetch when it changes.")

    created_at = models.DateTimeField(auto_now_add=True)
    clock_from = models.DateTimeField(null=True)
    driven_at = models.DateTimeField(auto_now=True)
    ended_at = models.DateTimeField(null=True)

    class Meta:
        ordering = ("-created_at",)

    def get_absolute_url(self) -> str:
        return reverse("console", args=[self.id])

    @classmethod
    def under_way(cls) -> "models.QuerySet[Talk]":
        """People forget to end a talk, so one that has stood still for long does not count."""
        return cls.objects.filter(ended_at=None, driven_at__gt=timezone.now() - ABANDONED_AFTER)

    @property
    def topic(self) -> str:
        return f"talk.{self.id}"

    @property
    def room_topic(self) -> str:
        """Votes and questions. Only the presenter's screens watch it."""
        return f"room.{self.id}"

    @property
    def followers_topic(self) -> str:
        return f"{COUNTED}{self.id}"


class Attendance(models.Model):
    talk = models.ForeignKey(Talk, models.CASCADE, related_name="attendances")
    user = models.ForeignKey(User, models.CASCADE)

    class Meta:
        ordering = ("id",)
        constraints = (models.UniqueConstraint("talk", "user", name="attends_once"),)


class Round(models.Model):
    """One vote on a poll. It keeps the question as it was asked."""

    talk = models.ForeignKey(Talk, models.CASCADE, related_name="rounds")
    poll_id = models.CharField(max_length=80)
    asked = ExactJSONField()
    hands = ExactJSONField(default=dict, help_text="Counted in the room, by the answer's key.")
    is_open = models.BooleanField(default=True)
    is_revealed = models.BooleanField(default=False)

    class Meta:
        ordering = ("id",)


class Vote(models.Model):
    round = models.ForeignKey(Round, models.CASCADE, related_name="votes")
    voter = models.ForeignKey(User, models.CASCADE, null=True, help_text="None for a lapsed guest.")
    keys = ExactJSONField()

    class Meta:
        constraints = (models.UniqueConstraint("round", "voter", name="one_vote_each"),)


class Question(models.Model):
    talk = models.ForeignKey(Talk, models.CASCADE, related_name="questions")
    author = models.ForeignKey(
        User, models.CASCADE, null=True, help_text="None for a lapsed guest."
    )
    text = models.TextField()
    is_hidden = models.BooleanField(default=False)
    asked_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        ordering = ("-id",)


class Way(models.TextChoices):
    LIVE = "live"
    PLAYED = "played"
    DEALT = "dealt"


class Demonstration(models.Model):
    """What a talk has made of one lab: a pair of runs on the slide, and the room's experiment."""

    talk = models.ForeignKey(Talk, models.CASCADE, related_name="demonstrations")
    lab_id = models.CharField(max_length=80)
    view = models.CharField(max_length=12, default="runs", help_text="runs or experiment")
    shows_recording = models.BooleanField(default=False)
    pair = models.ForeignKey(Trial, models.SET_NULL, null=True, related_name="+")
    way = models.CharField(max_length=12, choices=Way, blank=True)
    is_seating = models.BooleanField(default=False, help_text="Late joiners still get a seed.")
    dealt_from = models.ForeignKey(Trial, models.SET_NULL, null=True, related_name="+")
    first_seed = models.PositiveIntegerField(default=new_first_seed)

    class Meta:
        constraints = (models.UniqueConstraint("talk", "lab_id", name="one_demonstration_each"),)


class Seat(models.Model):
    """One student's part in the room's experiment."""

    demonstration = models.ForeignKey(Demonstration, models.CASCADE, related_name="seats")
    user = models.ForeignKey(User, models.CASCADE)
    number = models.PositiveIntegerField()
    seed = models.IntegerField()
    trial = models.ForeignKey(Trial, models.CASCADE, related_name="seats")

    class Meta:
        constraints = (models.UniqueConstraint("demonstration", "user", name="one_seat_each"),)


class Consent(models.Model):
    """Its author allows this to be shown to their class, without their name."""

    submission = models.OneToOneField(Submission, models.CASCADE, related_name="consent")
