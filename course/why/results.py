"""What a probe's page shows."""

from dataclasses import dataclass, replace
from functools import cached_property

from pydantic import TypeAdapter

from course.agent.decisions import Decision, written
from course.agent.resend import caveats
from course.cockpit.block_list import Row
from course.cockpit.instruments import Instruments
from course.jobs import queue
from course.wall.transcript import Reply
from course.wall.turns import Turn
from course.why import probes
from course.why.edits import Edits
from course.why.models import Probe
from course.why.search.answers import REPLY
from course.why.sources import Source, cockpit_url, destination

EDITS = TypeAdapter(Edits)


def turns_of(decision: Decision) -> list[Turn]:
    words = [Turn("assistant", decision.words)] if decision.words.strip() else []
    return [*words, *(Turn("tool_use", written(call)) for call in decision.calls)]


@dataclass(frozen=True)
class Result:
    probe: Probe

    @property
    def is_running(self) -> bool:
        return self.probe.status == Probe.Status.RUNNING

    @property
    def jobs_ahead(self) -> int | None:
        return queue.jobs_ahead(probes.JOB, [probes.subject_of(self.probe)])

    @property
    def workers(self) -> int:
        return queue.live_workers()

    @property
    def can_resume(self) -> bool:
        return probes.can_resume(self.probe)

    @property
    def more_calls(self) -> int:
        return probes.more_calls(self.probe)

    @property
    def destination(self) -> str:
        return destination(self.probe.model)

    @property
    def cockpit_url(self) -> str:
        return cockpit_url(self.probe.source, self.probe.number)

    @property
    def original_turns(self) -> list[Turn]:
        return turns_of(self.probe.decision)

    @property
    def caveats(self) -> list[str]:
        return caveats(self.probe.sent.iterations[0])


class SearchResult(Result):
    @cached_property
    def instruments(self) -> Instruments:
        report = self.probe.report
        return Instruments(self.probe.sent, 1, marks=report.marks if report else ())

    @cached_property
    def marked_blocks(self) -> list[Row]:
        return [row for row in self.instruments.blocks.rows if row.is_open]


@dataclass(frozen=True)
class ForkResult(Result):
    source: Source

    @cached_property
    def edits(self) -> Edits:
        return EDITS.validate_python(self.probe.options["edits"])

    @property
    def changes(self) -> list[str]:
        return list(self.edits.described(self.original.iteration.wall))

    @cached_property
    def reply(self) -> Reply | None:
        return REPLY.validate_python(self.probe.replies[0]) if self.probe.replies else None

    @cached_property
    def decision(self) -> Decision | None:
        return Decision.read(self.reply, self.probe.sent.iterations[0]) if self.reply else None

    @property
    def turns(self) -> list[Turn]:
        return turns_of(self.decision) if self.decision else []

    @property
    def comparison(self) -> str:
        was, now = self.probe.decision, self.decision
        if now is None or self.reply is None or was.is_empty:
            return ""
        if self.reply.truncated:
            return "The fork’s reply was cut off by the cap on output tokens."
        if not (was.calls or now.calls):
            return "Both are replies in words."
        is_same = now.has_calls_of(was)
        return (
            "The same decision: tools and arguments match." if is_same else "A different decision."
        )

    @cached_property
    def original(self) -> Instruments:
        return self._instruments[0]

    @cached_property
    def forked(self) -> Instruments:
        return self._instruments[1]

    @cached_property
    def _instruments(self) -> tuple[Instruments, Instruments]:
        """Each holds only its one iteration, so that both walls are drawn to the larger's scale."""
        was, sent = self.source.transcript, self.probe.sent
        pair = (
            replace(was, iterations=(was.iterations[self.probe.number - 1],)),
            replace(sent, iterations=(replace(sent.iterations[0], reply=self.reply),)),
        )
        scale = max(transcript.tokens_read for transcript in pair)
        return Instruments(pair[0], 1, scale), Instruments(pair[1], 1, scale)
