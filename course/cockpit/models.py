import uuid
from functools import cached_property
from typing import Self

from django.db import models
from django.urls import reverse

from course.classroom.models import User
from course.columns import ExactJSONField
from course.wall.transcript import Transcript


class StoredTranscript(models.Model):
    id = models.UUIDField(primary_key=True, default=uuid.uuid4)
    owner = models.ForeignKey(User, models.CASCADE)
    private = models.BooleanField(default=False, help_text="Hidden even from instructors.")
    title = models.CharField(max_length=300)
    data = ExactJSONField()
    created_at = models.DateTimeField(auto_now_add=True)

    def get_absolute_url(self) -> str:
        return reverse("transcript", args=[self.id])

    @classmethod
    def keep(cls, owner: User, transcript: Transcript, *, private: bool = False) -> Self:
        title = transcript.title[:300]
        return cls.objects.create(
            owner=owner, private=private, title=title, data=transcript.to_json()
        )

    @cached_property
    def transcript(self) -> Transcript:
        return Transcript.from_json(self.data)

    def is_visible_to(self, user: User) -> bool:
        return self.owner_id == user.id or (not self.private and user.oversees(self.owner))
