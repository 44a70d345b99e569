"""Put recorded model calls on a transcript, and sort a file's calls into runs."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import accumulate, dropwhile, takewhile

from course.wall.formats.builder import Builder
from course.wall.formats.parts import NOT_HELD, Message, Part, blocks_in, parts_of


@dataclass(frozen=True, eq=False)
class ModelCall:
    head: list[Part]
    """The instructions and tools that were sent apart from the messages."""
    messages: list[Message]
    reply: list[Message]
    id: str = ""
    continues: str = ""
    """The id of the call that this one adds to. Its `messages` are then only the new ones."""

    @property
    def is_answered(self) -> bool:
        return any(message.is_reply for message in self.reply)

    @property
    def opening(self) -> list[Part]:
        """The instructions, wherever they were written, and then the tools."""
        parts = self.head + parts_of(takewhile(_instructs, self.messages))
        return sorted(parts, key=lambda part: part.kind == "tool")

    @property
    def history(self) -> list[Message]:
        return list(dropwhile(_instructs, self.messages))

    @property
    def parts(self) -> list[Part]:
        return self.opening + parts_of(self.history)

    @cached_property
    def starts(self) -> list[int]:
        """A hash of each start of the messages, shortest first."""
        blocks = blocks_in(parts_of(self.messages))
        return list(
            accumulate((p.text for p in blocks), lambda was, text: hash((was, text)), initial=0)
        )


def add_calls(log: Builder, calls: Sequence[ModelCall]) -> None:
    """Add the calls of one run. Each is one model call, and its request is its wall."""
    for call, following in zip(calls, [*calls[1:], None], strict=False):
        if call.continues:
            if not log.model_calls:
                log.skip("turns before the first call", NOT_HELD)
            if blocks_in(call.head):
                log.set_head(call.head)
            log.add_parts(*parts_of(call.messages))
        elif following and following.continues:
            log.set_head(call.head)
            log.send(blocks_in(call.head) + parts_of(call.messages))
        else:
            log.send(call.parts)
        quoted = [] if call.is_answered else _quoted_reply(call, following)
        add_reply(log, quoted + call.reply)


def add_reply(log: Builder, reply: list[Message]) -> None:
    """Add one model call on the wall as it stands, even if the log holds no answer to it."""
    if not any(message.is_reply for message in reply):
        log.add_unanswered_call()
    log.add(*reply)


def runs_among(calls: Iterable[ModelCall]) -> list[list[ModelCall]]:
    """Group calls by run, though runs may be interleaved, and may trim their histories."""
    runs: list[list[ModelCall]] = []
    waiting: dict[object, list[list[ModelCall]]] = {}
    for call in calls:
        run = _run_of(call, waiting)
        if run is None:
            runs.append(run := [])
        run.append(call)
        for sign in _signs_left_by(call):
            waiting.setdefault(sign, []).append(run)
    return runs


def _run_of(
    call: ModelCall, waiting: dict[object, list[list[ModelCall]]]
) -> list[ModelCall] | None:
    for sign in _signs_sought_by(call):
        runs = waiting.get(sign, [])
        while runs:
            if sign in _signs_left_by((run := runs.pop())[-1]):
                return run
    return None


def _signs_left_by(call: ModelCall) -> list[object]:
    """What a call's successor is known by."""
    mark = _mark(call.reply)
    outcome = ("reply", mark) if call.is_answered else ("retry", call.starts[-1])
    return [("id", call.id), ("both", call.starts[-1], mark), outcome, ("request", call.starts[-1])]


def _signs_sought_by(call: ModelCall) -> list[object]:
    """Surest first: the call names its predecessor, repeats it, or carries its reply."""
    if call.continues:
        return [("id", call.continues)]
    retry: list[object] = [("retry", call.starts[-1])]
    if not (mark := _mark(call.messages)):
        return retry
    starts = call.starts[-2:0:-1]
    both = (("both", start, mark) for start in starts)
    return [*retry, *both, ("reply", mark), *(("request", start) for start in starts)]


def _mark(messages: list[Message]) -> str:
    """Identify the latest reply by its last call's id, or else by its words."""
    replies = (blocks_in(each.parts) for each in reversed(messages) if each.is_reply)
    return next((parts[-1].call_id or parts[-1].text for parts in replies if parts), "")


def _quoted_reply(call: ModelCall, following: ModelCall | None) -> list[Message]:
    """Recover a reply that the log lacks from the next request, which carries it."""
    if not following or following.starts[: len(call.starts)] != call.starts:
        return []
    quoted = takewhile(lambda each: each.is_reply, following.messages[len(call.messages) :])
    return [replace(message, joins=bool(number)) for number, message in enumerate(quoted)]


def _instructs(message: Message) -> bool:
    is_plain = not (message.is_reply or message.is_head)
    return is_plain and all(part.kind == "instruction" for part in message.parts)
