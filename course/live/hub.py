"""The open streams of one web process. One thread polls the topics for all of them."""

import asyncio
import secrets
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from typing import Any, TypeVar

from django.db import Error, connection

from course.live import presence, topics
from course.live.models import Topic

Inbox = asyncio.Queue[bytes | None]
T = TypeVar("T")

POLL_SECONDS = 0.15
HEARTBEAT_SECONDS = 20
HEARTBEAT = b"data: still here\n\n"


class Hub:
    def __init__(self) -> None:
        self._name = secrets.token_hex(8)
        self._inboxes: dict[str, set[Inbox]] = {}
        self._latest: dict[str, Topic] = {}
        self._database = ThreadPoolExecutor(max_workers=1, thread_name_prefix="live")
        self._polling: asyncio.Task[None] | None = None
        topics.state_published.connect(self._on_published)

    @contextmanager
    def listening(self, names: set[str]) -> Iterator[Inbox]:
        """Open an inbox. It starts with each topic's state, in case the page missed one."""
        inbox: Inbox = asyncio.Queue()
        for name in names:
            self._inboxes.setdefault(name, set()).add(inbox)
            if name in self._latest:
                inbox.put_nowait(topics.event(self._latest[name]))
        if self._polling is None or self._polling.done():
            self._polling = asyncio.create_task(self._poll())
        try:
            yield inbox
        finally:
            for name in names:
                self._inboxes[name].remove(inbox)
                if not self._inboxes[name]:
                    del self._inboxes[name]
                    self._latest.pop(name, None)

    def close(self) -> None:
        self._broadcast(None)

    def _broadcast(self, message: bytes | None) -> None:
        for inbox in set().union(*self._inboxes.values()):
            inbox.put_nowait(message)

    def _on_published(self, topic: Topic, **_: Any) -> None:
        """Pass a state that a page just published to the event loop. This runs on its thread."""
        if self._polling and not self._polling.done():
            self._polling.get_loop().call_soon_threadsafe(self._deliver, topic)

    def _deliver(self, topic: Topic) -> None:
        known = self._latest.get(topic.name)
        if topic.name in self._inboxes and (known is None or topic.version > known.version):
            self._latest[topic.name], event = topic, topics.event(topic)
            for inbox in self._inboxes[topic.name]:
                inbox.put_nowait(event)

    async def _poll(self) -> None:
        reported: dict[str, int] = {}
        last_heartbeat = time.monotonic()
        while self._inboxes or reported:
            for topic in await self._query(topics.current, list(self._inboxes)) or ():
                self._deliver(topic)
            if is_due := time.monotonic() - last_heartbeat > HEARTBEAT_SECONDS:
                last_heartbeat = time.monotonic()
                self._broadcast(HEARTBEAT)
            counts = {n: len(i) for n, i in self._inboxes.items() if n.startswith(presence.COUNTED)}
            if counts != reported or (is_due and counts):
                await self._query(presence.report, self._name, reported := counts)
            await asyncio.sleep(POLL_SECONDS)

    async def _query(self, query: Callable[..., T], *arguments: object) -> T | None:
        def attempt() -> T | None:
            try:
                return query(*arguments)
            except Error:  # The streams stay open, and hear everything once it is back.
                connection.close()
                return None

        return await asyncio.wrap_future(self._database.submit(attempt))


HUB = Hub()
