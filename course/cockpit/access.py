"""Looking up a transcript by the id in a URL, and checking who may see it."""

from collections.abc import Callable
from dataclasses import dataclass

from django.http import Http404, HttpRequest

from course.classroom.access import learner
from course.cockpit import recent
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

    @property
    def is_live(self) -> bool:
        """Whether a person's own agent makes it, by calling this site."""
        return hasattr(self.stored, "agent_run")

    @property
    def is_own_agent(self) -> bool:
        return self.transcript.origin.kind == "imported" or self.is_live


def find_transcript(
    id: str, may_see: Callable[[StoredTranscript], bool] = lambda _: True
) -> FoundTranscript | None:
    if recording := recording_named(id):
        return FoundTranscript(id, recording.state.transcript)
    if call := recorded_calls().get(id):
        return FoundTranscript(id, call)
    stored = StoredTranscript.with_id(id).defer("data").first()
    if stored is None or not may_see(stored):
        return None
    return FoundTranscript(id, recent.parsed(stored).transcript, stored)


def transcript_or_404(request: HttpRequest, id: str) -> FoundTranscript:
    """Recordings are public. Someone else's run looks the same as one that does not exist."""
    user = learner(request)
    if found := find_transcript(id, lambda row: user is not None and row.is_visible_to(user)):
        return found
    raise Http404
