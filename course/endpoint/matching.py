"""Which run a call belongs to. A client rarely says, so it is read from the call's messages.

A call continues a run if it carries the run's last reply, however much else the agent trimmed,
or if it adds to the run's last request, however the agent rewrote that reply. The first call of a
rerun does neither.
"""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate

from course.endpoint.models import AgentRun
from course.lib.digests import digest
from course.wall.wire import Json

MARK_LENGTH = 200


@dataclass(frozen=True)
class LastCall:
    """What a run keeps of its last call, so that no transcript is read to recognise the next."""

    name: str
    """The name that the client gave the run, if any."""
    length: int
    request: str
    """A digest of the request's `length` messages."""
    history: str
    """A digest of its messages up to the model's last."""
    reply: str
    """The id of the reply's first tool call, or else its first words."""


@dataclass(frozen=True)
class Incoming:
    messages: list[Json]
    name: str = ""

    def run_among(self, runs: Sequence[AgentRun]) -> AgentRun | None:
        """Of runs that fit equally well, the one that was called last."""
        fitting = [(fit, run.called_at, run) for run in runs if (fit := self._fit(run))]
        return max(fitting, key=lambda found: found[:2])[2] if fitting else None

    def answered_by(self, message: Json) -> LastCall:
        history = self._digests[self._history_length]
        return LastCall(self.name, len(self.messages), self._digests[-1], history, _mark(message))

    def _fit(self, run: AgentRun) -> tuple[int, ...] | None:
        last, spoken = LastCall(**run.last_call), self._history_length
        if self.name or last.name:
            return (0,) if self.name == last.name else None
        if not spoken:
            return None
        if self._digests[spoken] == last.history:
            # Nothing new was said. That is a retry, unless it is how the run began: with examples.
            return (0,) if run.calls > 1 else None
        latest = self.messages[spoken - 1]
        if spoken > last.length and self._digests[last.length] == last.request:
            is_quoted = last.reply == _mark(latest) or last.reply in latest.get("content", "")
            return (3 if is_quoted else 1, last.length)
        return (2,) if last.reply and last.reply == _mark(latest) else None

    @cached_property
    def _history_length(self) -> int:
        turns = (n for n, message in enumerate(self.messages, 1) if message["role"] == "assistant")
        return max(turns, default=0)

    @cached_property
    def _digests(self) -> list[str]:
        """A digest of each start of the messages, by its length."""
        texts = map(json.dumps, self.messages)
        return list(accumulate(texts, lambda was, text: digest(was, text, length=16), initial=""))


def _mark(message: Json) -> str:
    calls = message.get("tool_calls")
    return str(calls[0]["id"] if calls else message.get("content") or "").strip()[:MARK_LENGTH]
