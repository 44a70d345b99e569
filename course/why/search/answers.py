"""The model's replies to one search, counted against its limit and kept so that it can resume."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable
from dataclasses import replace

from pydantic import TypeAdapter

from course.agent.faults import ModelError
from course.wall.transcript import Reply
from course.wall.wire import Json, Request

Ask = Callable[[Request], Reply]
REPLY = TypeAdapter(Reply)


class LimitError(Exception):
    """The search has made all the calls that it may."""


def in_brief(reply: Reply) -> Json:
    """As much of a reply as it takes to resume a search."""
    unused = {"raw", "reasoning", "provider_fields"}
    data: Json = REPLY.dump_python(reply, mode="json", exclude=unused, exclude_defaults=True)
    return data


class Answers:
    """The search has no randomness of its own, so its earlier replies take it to where it stopped.

    Nothing else is ever reused: to ask about a wall once more is to call the model once more.
    """

    def __init__(
        self,
        ask: Ask,
        limit: int,
        earlier: Iterable[Json] = (),
        keep: Callable[[Json], object] = lambda reply: None,
    ) -> None:
        """`keep` is given each new reply, in the form that `earlier` takes."""
        self._ask, self.limit, self._keep = ask, limit, keep
        self._earlier: defaultdict[str, list[Reply]] = defaultdict(list)
        for reply in map(REPLY.validate_python, earlier):
            self._earlier[reply.request_digest].append(reply)
        self._by_request: defaultdict[str, list[Reply]] = defaultdict(list)
        self.replies: list[Reply] = []
        self.resumed = 0
        """How many of the replies came from before the search was resumed."""

    def reader(self) -> Ask:
        """A way to ask for one question. Two questions about one wall share the replies to it."""
        read: Counter[str] = Counter()

        def ask(request: Request) -> Reply:
            digest = request.digest
            replies = self._by_request[digest]
            if read[digest] == len(replies):
                replies.append(self._next(request, digest))
            read[digest] += 1
            return replies[read[digest] - 1]

        return ask

    def _next(self, request: Request, digest: str) -> Reply:
        if len(self.replies) >= self.limit:
            raise LimitError
        if self._earlier[digest]:
            reply = self._earlier[digest].pop(0)
            self.resumed += 1
        else:
            reply = replace(self._fresh(request), request_digest=digest)
            self._keep(in_brief(reply))
        self.replies.append(reply)
        return reply

    def _fresh(self, request: Request) -> Reply:
        try:
            return self._ask(request)
        except ModelError as fault:
            if fault.reply and fault.kind == "provider":  # Saying nothing is also a decision.
                return fault.reply
            raise
