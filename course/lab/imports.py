"""Importing a log. A small one is read at once, and a large one by a worker."""

from django.db import transaction
from django.db.models import Count, Q

from course.classroom import quota
from course.classroom.models import User
from course.cockpit import recent
from course.cockpit.models import StoredTranscript
from course.jobs import queue
from course.lab.models import LogConversation, LogImport
from course.lib.errors import BadInputError
from course.lib.textfiles import MEGABYTE
from course.live.topics import publish
from course.wall.formats.archives import packed, size_of, unpack
from course.wall.formats.reading import read_log

READ_AT_ONCE = 500_000
"""Reading this many bytes takes the web process a small part of a second."""
MAX_UPLOAD = 50 * MEGABYTE
MAX_STORED = 75 * MEGABYTE
"""The web process holds an upload, or a conversation that is open, several times over."""
TOO_LARGE = (
    f"The log is over the limit of {MAX_UPLOAD // MEGABYTE} MB. "
    "Compress it with gzip or zip, or open it with `leanwall inspect`."
)
TOO_LONG = (
    f"A conversation in this log comes to over {MAX_STORED // MEGABYTE} MB, which is too much "
    "for a page. Open it with `leanwall inspect`."
)


def start_import(owner: User, data: bytes, title: str) -> str:
    """Import a log or queue it, and return the address of the log or of its progress page."""
    if len(data) > MAX_UPLOAD:
        raise BadInputError(TOO_LARGE)
    quota.check(owner, len(data))
    log = LogImport(owner=owner, title=title, data=b"", size=0)
    if len(data) <= READ_AT_ONCE and size_of(unpack(data, READ_AT_ONCE)) <= READ_AT_ONCE:
        return _store(log, _read(log, data))
    log.data, log.size = packed(data), len(data)  # The database copies a row as it writes it.
    with transaction.atomic():
        log.save(force_insert=True)
        queue.enqueue("import-log", str(log.id), lane="remote", owner=str(owner.id))
    return log.get_absolute_url()


def import_log(import_id: str) -> None:
    row = LogImport.objects.filter(id=import_id, opens_at="", error="")
    if (log := row.select_related("owner").first()) is None:
        return
    row.update(stage="Reading the log, and counting its tokens")
    publish(log.topic)
    try:
        stored = _read(log, bytes(log.data))
    except BadInputError as error:
        row.update(data=b"", size=0, error=str(error))
    else:
        log.data, log.size = b"", 0
        with transaction.atomic():
            if row.update(data=b"", size=0):  # It is gone if it was cancelled or erased meanwhile.
                row.update(opens_at=_store(log, stored))
    publish(log.topic)


def logs_of(owner: User | None) -> dict[str, object]:
    """What the Lab page lists. A log of several conversations is listed once."""
    alone = StoredTranscript.objects.filter(owner=owner, private=True, main=None, in_log=None)
    files = LogImport.objects.filter(owner=owner).annotate(count=Count("conversations"))
    listed = files.filter(Q(opens_at="") | Q(count__gt=0)).order_by("-created_at")
    return {
        "imports": alone.defer("data").order_by("-created_at"),
        "log_files": listed.only("title", "error", "opens_at"),
    }


def delete(log: LogImport) -> None:
    """Delete a log's conversations, or cancel its reading."""
    stored = StoredTranscript.objects.filter(Q(in_log__log=log) | Q(main__in_log__log=log))
    with transaction.atomic():
        for id in stored.values_list("id", flat=True):
            recent.forget(id)
        stored.only("id").delete()
        LogImport.objects.filter(id=log.id).only("id").delete()


def _read(log: LogImport, data: bytes) -> list[StoredTranscript]:
    transcripts = read_log(data, log.title).transcripts
    stored = StoredTranscript.of_log(transcripts, owner=log.owner, private=True)
    if any(each.size > MAX_STORED for each in stored):
        raise BadInputError(TOO_LONG)
    quota.check(log.owner, sum(each.size for each in stored) - log.size)
    return stored


@transaction.atomic
def _store(log: LogImport, stored: list[StoredTranscript]) -> str:
    """Save a log's transcripts, and return the address of the only one or of their list."""
    StoredTranscript.objects.bulk_create(stored, batch_size=200)
    mains = [each for each in stored if each.main_id is None]
    if len(mains) == 1:
        return mains[0].get_absolute_url()
    log.opens_at = log.get_absolute_url()
    log.save()
    LogConversation.objects.bulk_create(
        LogConversation(
            log=log,
            stored=each,
            model_calls=len(each.transcript.iterations),
            tokens_read=each.transcript.tokens_read,
        )
        for each in mains
    )
    return log.opens_at
