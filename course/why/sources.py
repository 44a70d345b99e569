"""The transcript that a probe is about, and the models that its wall may be sent to."""

from dataclasses import dataclass

from django.http import Http404, HttpRequest
from django.urls import reverse
from django.utils.http import urlencode

from course.agent.destination import destination_of
from course.agent.models import Model
from course.agent.resend import was_made_by
from course.agent.state import State
from course.catalogue.access import lesson_or_404
from course.classroom.models import User
from course.cockpit.access import transcript_or_404
from course.cockpit.models import StoredTranscript
from course.lab.models import state_of
from course.metering.allowed import AllowedModels, why_no_model
from course.wall.transcript import Transcript

NOT_YOURS = (
    "Only its owner may send this to a hosted model, and no model is ready on this site’s own "
    "machine."
)


@dataclass(frozen=True)
class Source:
    id: str
    transcript: Transcript
    stored: StoredTranscript | None = None
    run: State | None = None

    def models_for(self, user: User) -> list[Model]:
        """Someone else's log goes to no hosted model that has not already read it."""
        models = [model for model in AllowedModels().models_for(user) if model.is_present]
        if self.stored is None or self.stored.owner_id == user.id or self.run:
            return models
        return [model for model in models if model.file or was_made_by(model, self.transcript)]

    def why_no_model(self, user: User) -> str:
        has_any = any(model.is_present for model in AllowedModels().models_for(user))
        return NOT_YOURS if has_any else why_no_model(user)


def source_or_404(request: HttpRequest, id: str) -> Source:
    slug, is_script, conversation = id.partition(":")
    if not is_script:
        found = transcript_or_404(request, id)
        canonical = str(found.stored.id) if found.stored else id
        return Source(canonical, found.transcript, found.stored, state_of(id))
    if script := lesson_or_404(request, slug).conversations.get(conversation):
        return Source(id, script.transcript)
    raise Http404


def script_id(slug: str, conversation: str) -> str:
    return f"{slug}:{conversation}"


def cockpit_url(id: str, number: int) -> str:
    slug, is_script, conversation = id.partition(":")
    if is_script:
        query = urlencode({"conversation": conversation, "iteration": str(number)})
        return f"{reverse('lesson-cockpit', args=[slug])}?{query}"
    return f"{reverse('transcript', args=[id])}?iteration={number}"


def destination(model: Model) -> str:
    return destination_of(model, is_listed=model in AllowedModels().listed)
