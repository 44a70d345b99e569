"""A key's holder, and storing the runs that their calls make."""

from dataclasses import dataclass
from datetime import timedelta
from typing import Self

from django.db import transaction
from django.db.models import DateTimeField
from django.utils import timezone

from course.classroom.models import User
from course.classroom.reader import READER, place_queries, reader_work, set_places
from course.cockpit.following import topic_of
from course.cockpit.models import StoredTranscript, content_of
from course.endpoint.errors import ApiError
from course.endpoint.matching import LastCall
from course.endpoint.models import AgentRun, runs_topic
from course.live.topics import publish
from course.metering.allowed import AllowedModels
from course.metering.models import Allowance, AllowedModel
from course.site.batch import Batch, Parameter
from course.wall.transcript import Transcript

OPEN_FOR = timedelta(hours=12)
MOST_OPEN = 30
MOST_CALLS = 500
"""Each call rewrites its run's transcript, so a longer run goes on in a new one."""

_OPEN = AgentRun.objects.filter(
    withheld=True, calls__lt=MOST_CALLS, called_at__gt=Parameter("since", DateTimeField())
)
_CALLER = Batch(
    User.objects.filter(id=READER, is_active=True),
    *place_queries(),
    AllowedModel.objects.all(),
    Allowance.objects.all(),
    reader_work(_OPEN).only("calls", "last_call", "called_at").order_by("-called_at")[:MOST_OPEN],
)


@dataclass(frozen=True)
class Caller:
    """All that a call needs to know of its key's holder, read with one statement."""

    user: User
    allowed: AllowedModels
    output_cap: int
    open_runs: list[AgentRun]
    """The runs that the call may continue."""

    @classmethod
    def with_id(cls, id: int) -> Self:
        rows = _CALLER.fetch(reader=id, since=timezone.now() - OPEN_FOR)
        if not rows[User]:
            raise ApiError(401, "invalid_api_key", "This key's account is closed.")
        (user,), (caps,) = rows[User], rows[Allowance] or [Allowance()]
        set_places(user, rows)
        return cls(user, AllowedModels(rows[AllowedModel]), caps.output_tokens, rows[AgentRun])


def transcript_of(run: AgentRun) -> Transcript | None:
    """None if the run has just been deleted."""
    stored = StoredTranscript.objects.filter(id=run.id).first()
    return stored.transcript if stored else None


def store(user: User, run: AgentRun | None, transcript: Transcript, last_call: LastCall) -> bool:
    """Store a new run, or one more call of `run`. False if `run` has changed since it was read."""
    content = content_of(transcript)
    progress = {
        "calls": len(transcript.iterations),
        "tokens_read": transcript.tokens_read,
        "last_call": vars(last_call),
        "called_at": timezone.now(),
    }
    with transaction.atomic():
        if run is None:
            own = {"owner": user, "cohort": user.cohort, "title": transcript.title}
            stored = StoredTranscript.objects.create(withheld=True, **own, **content)
            AgentRun.objects.create(stored=stored, model=transcript.origin.model, **own, **progress)
        elif AgentRun.objects.filter(pk=run.id, calls=run.calls, withheld=True).update(**progress):
            StoredTranscript.objects.filter(id=run.id).update(**content)
            publish(topic_of(run.id))
        else:
            return False
        publish(runs_topic(user))
    return True
