import uuid
from functools import cached_property

from django.db import models
from django.urls import reverse

from course.classroom.models import Cohort, User
from course.classroom.quota import Sizes
from course.endpoint.models import AgentRun
from course.lab.models import Run, Trial
from course.site.batch import Parameter
from course.site.json_field import ExactJSONField


class Draft(models.Model):
    owner = models.ForeignKey(User, models.CASCADE)
    cohort = models.ForeignKey(Cohort, models.CASCADE, null=True)
    exercise_id = models.CharField(max_length=80)
    answers = ExactJSONField(default=dict)
    revision = models.PositiveIntegerField(default=0)
    writer = models.CharField(max_length=40, blank=True, help_text="The page that saved it last.")
    rivals = ExactJSONField(default=dict, help_text="What out-of-date pages sent, by writer.")
    saved_at = models.DateTimeField(auto_now=True)

    class Meta:
        constraints = (
            models.UniqueConstraint("owner", "cohort", "exercise_id", name="one_draft_a_class"),
            models.UniqueConstraint(
                "owner", "exercise_id", condition=models.Q(cohort=None), name="one_draft_alone"
            ),
        )


class Submission(models.Model):
    """One version of handed-in work. Its answers, and the prompt they answered, never change."""

    id = models.UUIDField(primary_key=True, default=uuid.uuid4)
    owner = models.ForeignKey(User, models.CASCADE)
    cohort = models.ForeignKey(Cohort, models.SET_NULL, null=True)
    exercise_id = models.CharField(max_length=80, db_index=True)
    version = models.PositiveIntegerField()
    is_practice = models.BooleanField(default=False, help_text="Written with the key in view.")
    # These three are copied out of the prompt and answers, so that a list need load neither.
    kind = models.CharField(max_length=20, default="question")
    is_blank = models.BooleanField(default=False)
    size = models.PositiveIntegerField(default=0)
    prompt = ExactJSONField()
    answers = ExactJSONField()
    result = ExactJSONField(default=dict, help_text="What its kind's check found.")
    trial = models.ForeignKey(Trial, models.SET_NULL, null=True, help_text="Evidence, or a check.")
    agent_run = models.ForeignKey(AgentRun, models.SET_NULL, null=True, help_text="Evidence.")
    submitted_at = models.DateTimeField(auto_now_add=True)
    drafted_at = models.DateTimeField(null=True, help_text="Set if staff collected it as a draft.")

    class Meta:
        ordering = ("-version",)
        constraints = (
            models.UniqueConstraint("owner", "exercise_id", "version", name="one_of_each_version"),
        )

    def get_absolute_url(self) -> str:
        return reverse("submission", args=[self.id])

    @property
    def receipt(self) -> str:
        return self.id.hex[:8].upper()

    @cached_property
    def runs(self) -> list[Run]:
        """The runs of its trial. For a challenge, these are what check it."""
        return list(self.trial.runs.all()) if self.trial else []


class Grade(models.Model):
    """A grade is never changed. A submission's latest one counts, and the rest are its history."""

    submission = models.ForeignKey(Submission, models.CASCADE, related_name="grades")
    grader = models.ForeignKey(User, models.SET_NULL, null=True)
    is_own = models.BooleanField(default=False, help_text="A learner's marks on their own work.")
    marks = ExactJSONField(help_text="0, 1 or 2, by the criterion's words.")
    comment = models.TextField(blank=True)
    flagged = models.BooleanField(default=False)
    counts_practice = models.BooleanField(default=False, help_text="Its own score is to stand.")
    made_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        ordering = ("id",)


class Fate(models.TextChoices):
    """What staff decided about work whose exercise has left the course."""

    KEPT = "kept"
    DROPPED = "dropped"


class Assignment(models.Model):
    """What one class has decided about one exercise."""

    cohort = models.ForeignKey(Cohort, models.CASCADE)
    exercise_id = models.CharField(max_length=80)
    due_at = models.DateTimeField(null=True)
    released = models.BooleanField(default=False)
    hides_names = models.BooleanField(default=False)
    prompt = ExactJSONField(null=True, help_text="The version that scores are worked out under.")
    held_edit = models.CharField(max_length=16, blank=True, help_text="One that waits for staff.")
    fate = models.CharField(max_length=10, choices=Fate, blank=True)
    keeps_first_world = models.BooleanField(
        default=False, help_text="For a sort that was begun when all classes shared one world."
    )

    class Meta:
        constraints = (
            models.UniqueConstraint("cohort", "exercise_id", name="one_assignment_each"),
        )


class Extension(models.Model):
    assignment = models.ForeignKey(Assignment, models.CASCADE, related_name="extensions")
    student = models.ForeignKey(User, models.CASCADE)
    due_at = models.DateTimeField()

    class Meta:
        constraints = (models.UniqueConstraint("assignment", "student", name="one_extension_each"),)


class StockComment(models.Model):
    assignment = models.ForeignKey(Assignment, models.CASCADE, related_name="comments")
    text = models.TextField()

    class Meta:
        ordering = ("id",)


class KeyView(models.Model):
    """A person was shown an exercise's key, so what they hand in for it afterwards is practice."""

    owner = models.ForeignKey(User, models.CASCADE)
    exercise_id = models.CharField(max_length=80)
    world = models.CharField(max_length=40, blank=True, help_text="Where the key differs by class.")
    seen_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        constraints = (models.UniqueConstraint("owner", "exercise_id", "world", name="seen_once"),)


class HeldEdit(models.Model):
    """What a browser sent in someone's name while signed out. It waits for them to sign in."""

    browser = models.CharField(max_length=32)
    author = models.ForeignKey(User, models.CASCADE)
    cohort = models.ForeignKey(Cohort, models.CASCADE, null=True)
    exercise_id = models.CharField(max_length=80)
    edit = ExactJSONField()
    sent_at = models.DateTimeField(auto_now=True)


def sizes(owner: Parameter) -> Sizes:
    """What a person's submissions take of their quota."""
    return [Submission.objects.filter(owner=owner).values(amount=models.F("size"))]
