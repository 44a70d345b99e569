"""A probe as a durable job. Each reply is saved as it comes, so none is paid for twice."""

import json
import logging
import time
from contextlib import suppress

from django.db import Error, transaction

from course.agent.faults import ModelError
from course.lab.models import state_of
from course.lib.errors import LeanwallError
from course.lib.wording import counted
from course.live.topics import publish
from course.metering.calls import MeteredModel
from course.wall.transcript import Reply
from course.wall.wire import Json, Request
from course.why import probes
from course.why.models import Probe
from course.why.search.answers import REPLY, Answers, in_brief
from course.why.search.inquiry import Inquiry
from course.why.search.question import Question, before_failure

TURN_SECONDS = 60
"""After this long a search goes to the back of the queue, since it may have hours to run."""
logger = logging.getLogger(__name__)


class TurnOverError(Exception):
    pass


def execute_probe(subject: str) -> None:
    id, turn = subject.split()
    waiting = Probe.objects.filter(id=id, turn=int(turn), status=Probe.Status.RUNNING)
    if (probe := waiting.select_related("owner").first()) is None:
        return
    try:
        note = _Turn(probe).take()
    except TurnOverError:
        probes.next_turn(probe)
        return
    except LeanwallError as fault:
        note = str(fault)
    except Error:
        raise  # The job engine tries again.
    except Exception as error:  # A bug must stop the probe, not leave it spinning.
        logger.exception("Probe %s broke", probe.id)
        note = f"It broke ({type(error).__name__}). The server's log has the details."
    status = Probe.Status.STOPPED if note else Probe.Status.DONE
    _save(probe, status=status, note=note.replace("\0", "\ufffd"))


class _Turn:
    def __init__(self, probe: Probe) -> None:
        self._probe, self._model = probe, MeteredModel(probe.owner, probe.model)
        self._size_without_replies = probe.size - _size_of(probe.replies)
        self._began: float | None = None

    def take(self) -> str:
        """Return why the probe stopped short, or nothing if it is done."""
        return self._fork() if self._probe.kind == Probe.Kind.FORK else self._search()

    def _fork(self) -> str:
        def keep(reply: Reply) -> None:
            self._save_replies([REPLY.dump_python(reply, mode="json", exclude_defaults=True)])

        if not self._probe.replies:
            publish(self._probe.topic)  # Its page can now say that it has left the queue.
            keep(self._model.call(self._probe.sent.iterations[0].request, self._is_over, keep))
        return ""

    def _search(self) -> str:
        probe = self._probe
        question = Question(
            probe.sent.iterations[0],
            probe.decision,
            probe.model,
            probe.options["phrase"],
            before_failure(state_of(probe.source), probe.number),
        )

        def ask(request: Request) -> Reply:
            show_progress()
            self._check_the_time()
            return self._model.call(request, self._is_over, lambda paid: add(in_brief(paid)))

        def add(reply: Json) -> None:
            self._save_replies([*probe.replies, reply])

        def keep(reply: Json) -> None:
            add(reply)
            probe.replies.append(reply)

        def show_progress() -> None:
            _save(probe, report_json=inquiry.report.to_json())

        inquiry = Inquiry(question, Answers(ask, probe.limit, probe.replies, keep))
        try:
            inquiry.run()
        finally:
            with suppress(Error):  # Whatever was raised matters more.
                show_progress()
        is_short = inquiry.report.is_at_limit
        return f"It reached its limit of {counted(probe.limit, 'call')}." if is_short else ""

    def _check_the_time(self) -> None:
        if self._is_over():
            raise ModelError("It was stopped.", "cancelled")
        if probes.seconds_of(self._probe) >= self._probe.seconds_allowed:
            raise ModelError("It reached the site’s cap on the time of one run.", "time")
        if self._began is None:  # Every turn makes at least one call.
            self._began = time.monotonic()
        elif time.monotonic() - self._began >= TURN_SECONDS:
            raise TurnOverError

    def _is_over(self) -> bool:
        return not probes.in_turn(self._probe).exists()

    def _save_replies(self, replies: list[Json]) -> None:
        size = self._size_without_replies + _size_of(replies)
        probes.in_turn(self._probe).update(replies=replies, size=size)


def _size_of(replies: list[Json]) -> int:
    return sum(len(json.dumps(reply)) for reply in replies)


@transaction.atomic
def _save(probe: Probe, **changes: object) -> None:
    if probes.in_turn(probe).update(**changes):
        publish(probe.topic)
