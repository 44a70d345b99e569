import uuid
from functools import cached_property
from typing import Self

from django.db import models
from django.urls import reverse

from course.classroom.models import STAFF, Cohort, User
from course.columns import ExactJSONField
from course.wall.transcript import Transcript


class StoredTranscript(models.Model):
    id = models.UUIDField(primary_key=True, default=uuid.uuid4)
    owner = models.ForeignKey(User, models.CASCADE, null=True)
    cohort = models.ForeignKey(Cohort, models.CASCADE, null=True, help_text="If no person owns it.")
    private = models.BooleanField(default=False, help_text="Hidden even from instructors.")
    title = models.CharField(max_length=300)
    data = ExactJSONField()
    created_at = models.DateTimeField(auto_now_add=True)

    def get_absolute_url(self) -> str:
        return reverse("transcript", args=[self.id])

    @classmethod
    def keep(cls, owner: User | Cohort, transcript: Transcript, *, private: bool = False) -> Self:
        whose = {"owner" if isinstance(owner, User) else "cohort": owner}
        title, data = transcript.title[:300], transcript.to_json()
        return cls.objects.create(private=private, title=title, data=data, **whose)

    @cached_property
    def transcript(self) -> Transcript:
        return Transcript.from_json(self.data)

    def is_visible_to(self, user: User) -> bool:
        if self.owner is None:
            return self.cohort is not None and user.role_in(self.cohort) in STAFF
        return self.owner_id == user.id or (not self.private and user.oversees(self.owner))
