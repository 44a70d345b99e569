import uuid
from typing import Any

from django.db import models
from django.dispatch import receiver
from django.urls import reverse

from course.classroom.enrolment import joined
from course.classroom.models import Cohort, User
from course.columns import ExactJSONField
from course.lab.models import Trial


class Draft(models.Model):
    owner = models.ForeignKey(User, models.CASCADE)
    exercise_id = models.CharField(max_length=80)
    answers = ExactJSONField(default=dict)
    revision = models.PositiveIntegerField(default=0)
    writer = models.CharField(max_length=40, blank=True, help_text="The page that saved it last.")
    rivals = ExactJSONField(default=dict, help_text="What out-of-date pages sent, by writer.")
    saved_at = models.DateTimeField(auto_now=True)

    class Meta:
        constraints = (models.UniqueConstraint("owner", "exercise_id", name="one_draft_each"),)


class Submission(models.Model):
    """Never changed. It keeps the prompt it answered, so it outlives any edit to the lesson."""

    id = models.UUIDField(primary_key=True, default=uuid.uuid4)
    owner = models.ForeignKey(User, models.CASCADE)
    cohort = models.ForeignKey(Cohort, models.SET_NULL, null=True)
    exercise_id = models.CharField(max_length=80, db_index=True)
    version = models.PositiveIntegerField()
    prompt = ExactJSONField()
    answers = ExactJSONField()
    trial = models.ForeignKey(Trial, models.SET_NULL, null=True, help_text="Evidence, or a check.")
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


class Grade(models.Model):
    """Never changed either: the latest of a submission stands, and the rest are its history."""

    submission = models.ForeignKey(Submission, models.CASCADE, related_name="grades")
    grader = models.ForeignKey(User, models.SET_NULL, null=True)
    is_own = models.BooleanField(default=False, help_text="A learner's marks on their own work.")
    marks = ExactJSONField(help_text="0, 1 or 2, by the criterion's words.")
    comment = models.TextField(blank=True)
    flagged = models.BooleanField(default=False)
    made_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        ordering = ("id",)


class Assignment(models.Model):
    """What one class has decided about one exercise."""

    cohort = models.ForeignKey(Cohort, models.CASCADE)
    exercise_id = models.CharField(max_length=80)
    due_at = models.DateTimeField(null=True)
    released = models.BooleanField(default=False)
    hides_names = models.BooleanField(default=False)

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


@receiver(joined)
def bring_earlier_work(user: User, cohort: Cohort, **_: Any) -> None:
    Submission.objects.filter(owner=user, cohort=None).update(cohort=cohort)
