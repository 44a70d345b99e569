"""Importing a log. A small one is read at once, and a large one by a worker."""

from django.db import transaction
from django.urls import reverse

from course.classroom import quota
from course.classroom.models import User
from course.cockpit.models import StoredTranscript
from course.jobs import queue
from course.lab.models import LogImport
from course.lib.errors import BadInputError
from course.live.topics import publish
from course.wall.formats.documents import MAX_BYTES, TOO_LARGE
from course.wall.formats.reading import read_log

READ_AT_ONCE = 500_000
"""Reading this many bytes takes the web process a small part of a second."""


def start_import(owner: User, data: bytes, title: str) -> str:
    """Import a log or queue it, and return the address of the log or of its progress page."""
    if len(data) > MAX_BYTES:
        raise BadInputError(TOO_LARGE)
    quota.check(owner, len(data))
    if len(data) <= READ_AT_ONCE:
        return _store(_read(owner, data, title))
    with transaction.atomic():
        waiting = LogImport.objects.create(owner=owner, title=title, data=data, size=len(data))
        queue.enqueue("import-log", str(waiting.id), lane="remote", owner=str(owner.id))
    return waiting.get_absolute_url()


def import_log(import_id: str) -> None:
    row = LogImport.objects.filter(id=import_id, opens_at="", error="")
    if (waiting := row.select_related("owner").first()) is None:
        return
    row.update(stage="Reading the log, and counting its tokens")
    publish(waiting.topic)
    try:
        stored = _read(waiting.owner, bytes(waiting.data), waiting.title)
        quota.check(waiting.owner, sum(each.size for each in stored) - waiting.size)
    except BadInputError as error:
        row.update(data=b"", size=0, error=str(error))
    else:
        with transaction.atomic():
            if row.update(data=b"", size=0):  # It is gone if its owner was erased meanwhile.
                row.update(opens_at=_store(stored))
    publish(waiting.topic)


def _read(owner: User, data: bytes, title: str) -> list[StoredTranscript]:
    transcripts = read_log(data, title).transcripts
    return [StoredTranscript.of(each, owner=owner, private=True) for each in transcripts]


def _store(stored: list[StoredTranscript]) -> str:
    StoredTranscript.objects.bulk_create(stored)
    return stored[0].get_absolute_url() if len(stored) == 1 else reverse("lab")
