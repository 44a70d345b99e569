"""The long transcripts that were opened last, kept parsed so that stepping through one is quick."""

from dataclasses import dataclass, field
from threading import Lock, Timer
from uuid import UUID

from course.agent.prices import price_named, price_of
from course.cockpit.models import StoredTranscript
from course.wall.diagnosis.report import Diagnosis
from course.wall.transcript import Transcript

SMALLEST_KEPT = 200_000
"""A row of fewer bytes is parsed faster than its page is drawn."""
ROOM = 50_000_000
"""The bytes of rows that are kept beside the latest one."""
SECONDS_KEPT = 600
"""An erased person's log must not stay in the memory of some other web process."""


@dataclass
class Parsed:
    transcript: Transcript
    _diagnosis: Diagnosis | None = field(default=None, init=False)

    def diagnosis(self, model: str = "") -> Diagnosis:
        """The diagnosis at this model's price, or else at that of the transcript's own."""
        known = self._diagnosis
        if known is None or known.priced_as != model:
            price = price_named(model) if model else price_of(self.transcript)
            known = self._diagnosis = Diagnosis(self.transcript, price, model)
        return known


@dataclass(frozen=True)
class _Entry:
    version: UUID | None
    size: int
    parsed: Parsed


_entries: dict[UUID, _Entry] = {}
_lock = Lock()


def parsed(stored: StoredTranscript) -> Parsed:
    """`stored` may have its data deferred, since that is read only if it is not in memory."""
    if stored.size < SMALLEST_KEPT:
        return Parsed(stored.transcript)
    entry = _entries.get(stored.id)
    if entry is None or entry.version != stored.version:
        entry = _Entry(stored.version, stored.size, Parsed(stored.transcript))
    _keep(stored.id, entry)
    return entry.parsed


def forget(id: UUID) -> None:
    with _lock:
        _entries.pop(id, None)


def _keep(id: UUID, entry: _Entry) -> None:
    with _lock:
        if _entries.pop(id, None) is None:
            expiry = Timer(SECONDS_KEPT, forget, [id])
            expiry.daemon = True
            expiry.start()
        while sum(each.size for each in _entries.values()) > ROOM:
            del _entries[next(iter(_entries))]
        _entries[id] = entry
