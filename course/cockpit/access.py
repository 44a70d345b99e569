"""Looking up a transcript by the id in a URL, and checking who may see it."""

from dataclasses import dataclass

from django.http import Http404, HttpRequest

from course.classroom.access import learner
from course.cockpit.models import StoredTranscript
from course.scenarios.recordings import recorded_calls, recording_named
from course.wall.transcript import Transcript


@dataclass(frozen=True)
class FoundTranscript:
    """A transcript with its id, and its database row unless it is a shipped recording."""

    id: str
    transcript: Transcript
    stored: StoredTranscript | None = None

    @property
    def is_thought(self) -> bool:
        return self.stored.owner_id is None if self.stored else self.id in recorded_calls()


def find_transcript(id: str) -> FoundTranscript | None:
    if recording := recording_named(id):
        return FoundTranscript(id, recording.state.transcript)
    if call := recorded_calls().get(id):
        return FoundTranscript(id, call)
    stored = StoredTranscript.with_id(id).first()
    return FoundTranscript(id, stored.transcript, stored) if stored else None


def transcript_or_404(request: HttpRequest, id: str) -> FoundTranscript:
    """Recordings are public. Someone else's run looks the same as one that does not exist."""
    found, user = find_transcript(id), learner(request)
    if found and (found.stored is None or (user and found.stored.is_visible_to(user))):
        return found
    raise Http404
