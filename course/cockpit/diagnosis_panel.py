"""The diagnosis, as the first screen of a log's cockpit shows it."""

from dataclasses import dataclass
from functools import cached_property
from typing import Self

from course.cockpit import recent
from course.cockpit.access import FoundTranscript
from course.cockpit.models import StoredTranscript
from course.wall.diagnosis import wording
from course.wall.diagnosis.report import Diagnosis

MAX_MODEL_NAME = 200


@dataclass(frozen=True)
class DiagnosisPanel:
    diagnosis: Diagnosis
    stored: StoredTranscript | None

    @classmethod
    def of(cls, found: FoundTranscript, model: str) -> Self:
        """`model` is the one whose price a person asked for, if any."""
        parsed = recent.parsed(found.stored) if found.stored else recent.Parsed(found.transcript)
        return cls(parsed.diagnosis(model.strip()[:MAX_MODEL_NAME]), found.stored)

    @cached_property
    def subagents(self) -> list[StoredTranscript]:
        if self.stored is None:
            return []
        return list(self.stored.subagents.only("title", "main").order_by("created_at"))

    @property
    def heavy(self) -> list[wording.Row]:
        return list(wording.rows(self.diagnosis, self.diagnosis.heavy))

    @property
    def faults(self) -> list[wording.Row]:
        return list(wording.rows(self.diagnosis, self.diagnosis.faults))

    @property
    def saving(self) -> wording.SavingText | None:
        """What the prescription saves, if there is one."""
        remedy = self.diagnosis.prescription
        return wording.saving_text(self.diagnosis, remedy) if remedy else None

    @property
    def acts_in_words(self) -> bool:
        return any(each.protocol == "text" for each in self.diagnosis.transcript.iterations)

    @property
    def no_prescription(self) -> str:
        return wording.NO_PRESCRIPTION

    @property
    def notes(self) -> list[str]:
        return wording.notes(self.diagnosis)

    @property
    def small_print(self) -> str:
        return f"{wording.ASSUMPTION} {wording.price_text(self.diagnosis)}"
