"""A cache of local models' replies. They decode greedily, so one request has one reply."""

from dataclasses import replace

from pydantic import TypeAdapter

from course.agent.embedded import identity
from course.agent.models import Model
from course.classroom.models import User
from course.lab.models import KeptReply
from course.lib.digests import digest
from course.wall.transcript import Reply
from course.wall.wire import Json, Request

MOST_KEPT_EACH = 1000
REPLY = TypeAdapter(Reply)


def as_json(reply: Reply) -> Json:
    data: Json = REPLY.dump_python(reply, mode="json", exclude_defaults=True)
    return data


def find(model: Model, request: Request) -> Reply | None:
    key = _key(model, request)
    kept = KeptReply.objects.filter(key=key).first() if key else None
    return replace(REPLY.validate_python(kept.reply), replayed=True, seconds=None) if kept else None


def keep(asker: User, model: Model, request: Request, reply: Reply) -> None:
    """Keep a reply under whoever asked first, and delete their oldest ones beyond the limit."""
    if key := _key(model, request):
        KeptReply.objects.get_or_create(key=key, defaults={"asker": asker, "reply": as_json(reply)})
        own = KeptReply.objects.filter(asker=asker).order_by("-kept_at")
        if oldest := list(own.values_list("key", flat=True)[MOST_KEPT_EACH:]):
            KeptReply.objects.filter(key__in=oldest).delete()


def _key(model: Model, request: Request) -> str:
    """Empty for a model whose replies are not kept."""
    if model.file is None or not model.is_present:
        return ""
    template = model.weights.chat_template if model.weights else ""
    return digest(identity.identity_of(model.file).sha256, template, request.digest, length=64)
