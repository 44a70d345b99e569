import uuid

from django.db import models

from course.classroom.models import User
from course.columns import ExactJSONField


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
    exercise_id = models.CharField(max_length=80, db_index=True)
    version = models.PositiveIntegerField()
    prompt = ExactJSONField()
    answers = ExactJSONField()
    submitted_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        ordering = ("-version",)
        constraints = (
            models.UniqueConstraint("owner", "exercise_id", "version", name="one_of_each_version"),
        )
