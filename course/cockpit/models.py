import json
import uuid
from collections.abc import Iterable
from functools import cached_property
from typing import Self

from django.db import models
from django.urls import reverse

from course.classroom.models import Cohort, User
from course.site.json_field import ExactJSONField
from course.wall.transcript import Transcript


class StoredTranscript(models.Model):
    id = models.UUIDField(primary_key=True, default=uuid.uuid4)
    owner = models.ForeignKey(User, models.CASCADE, null=True)
    cohort = models.ForeignKey(Cohort, models.CASCADE, null=True, help_text="Whose staff see it.")
    private = models.BooleanField(default=False, help_text="Hidden even from instructors.")
    withheld = models.BooleanField(default=False, help_text="From staff, until it is handed in.")
    title = models.CharField(max_length=300)
    data = ExactJSONField()
    size = models.PositiveIntegerField(default=0, help_text="In bytes, for the quota.")
    version = models.UUIDField(null=True, help_text="New with each change to the data.")
    main = models.ForeignKey(
        "self", models.CASCADE, null=True, related_name="subagents", help_text="Of a sub-agent."
    )
    created_at = models.DateTimeField(auto_now_add=True)

    def get_absolute_url(self) -> str:
        return reverse("transcript", args=[self.id])

    @classmethod
    def of(cls, transcript: Transcript, **whose: object) -> Self:
        """An unsaved row, so that a large one can be serialised outside any transaction.

        Its `data` is an SQL expression until the row is read back.
        """
        stored = cls(title=transcript.title[:300], **content_of(transcript), **whose)
        stored.transcript = transcript
        return stored

    @classmethod
    def of_log(cls, transcripts: Iterable[Transcript], **whose: object) -> list[Self]:
        """Unsaved rows, with each sub-agent's tied to the main conversation before it."""
        rows, main = [], None
        for transcript in transcripts:
            rows.append(cls.of(transcript, main=main if transcript.subagent else None, **whose))
            main = main if transcript.subagent else rows[-1]
        return rows

    @classmethod
    def keep(
        cls, owner: User | Cohort, transcript: Transcript, cohort: Cohort | None = None
    ) -> Self:
        whose = {"owner": owner, "cohort": cohort} if isinstance(owner, User) else {"cohort": owner}
        stored = cls.of(transcript, **whose)
        stored.save(force_insert=True)
        return stored

    @classmethod
    def with_id(cls, id: str) -> models.QuerySet[Self]:
        """The row with an id from an address, which may not be a UUID at all."""
        try:
            return cls.objects.filter(id=uuid.UUID(id))
        except ValueError:
            return cls.objects.none()

    @cached_property
    def transcript(self) -> Transcript:
        return Transcript.from_json(self.data)

    def is_visible_to(self, user: User) -> bool:
        if self.owner_id == user.id:
            return True
        return not (self.private or self.withheld) and user.oversees(self.cohort)


def content_of(transcript: Transcript) -> dict[str, object]:
    """The columns that hold a transcript. `Value` keeps the field from serialising it again."""
    text = json.dumps(transcript.to_json())
    return {"data": models.Value(text), "size": len(text), "version": uuid.uuid4()}
