import uuid
from functools import cached_property

from django.db import models
from django.db.models.functions import Length
from django.urls import reverse

from course.classroom.models import User
from course.classroom.quota import Sizes
from course.exercises.models import Draft
from course.experiments.answers import TaskAnswers
from course.lab.models import Trial, own_task_name
from course.site.batch import Parameter
from course.site.json_field import ExactJSONField


class SavedTask(models.Model):
    """A person's own task. Its words are in a draft, so it is saved, moved and erased as one."""

    id = models.UUIDField(primary_key=True, default=uuid.uuid4)
    draft = models.OneToOneField(Draft, models.CASCADE, related_name="task")
    worksheet_id = models.CharField(max_length=80, blank=True, help_text="If it came from one.")
    worksheet = ExactJSONField(default=dict, help_text="Its answers when they were last copied.")

    def get_absolute_url(self) -> str:
        return reverse("task", args=[self.id])

    @classmethod
    def owned_by(cls, user: User | None) -> "models.QuerySet[SavedTask]":
        own = cls.objects.filter(draft__owner=user).select_related("draft")
        return own.order_by("-draft__saved_at")

    @property
    def name(self) -> str:
        """The name of its scenario, and the id of its draft. It stays the same through edits."""
        return own_task_name(self.id)

    @cached_property
    def answers(self) -> TaskAnswers:
        return TaskAnswers.from_json(self.draft.answers)

    @property
    def experiments(self) -> "models.QuerySet[Trial]":
        own = Trial.objects.filter(owner=self.draft.owner_id, lab_id=self.name)
        return own.order_by("-created_at")


def sizes(owner: Parameter) -> Sizes:
    """What a person's tasks take of their quota."""
    size = Length("draft__answers") + Length("draft__rivals") + Length("worksheet")
    return [SavedTask.objects.filter(draft__owner=owner).values(amount=size)]
