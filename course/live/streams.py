"""The open streams of one web process. However many there are, one thread polls for them all."""

import asyncio
from collections.abc import Awaitable, Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from typing import Any
from urllib.parse import parse_qs

from django.db import DatabaseError, connection

from course.live import topics

Message = dict[str, Any]
Receive = Callable[[], Awaitable[Message]]
Send = Callable[[Message], Awaitable[None]]
App = Callable[[Message, Receive, Send], Awaitable[None]]

PATH = "/live/"
POLL_SECONDS = 0.15
HEARTBEAT_SECONDS = 20
HEADERS = [
    (b"content-type", b"text/event-stream"),
    (b"cache-control", b"no-store"),
    (b"x-accel-buffering", b"no"),
]


class Hub:
    def __init__(self) -> None:
        self._listeners: dict[asyncio.Queue[bytes | None], dict[str, str]] = {}
        self._reader = ThreadPoolExecutor(max_workers=1, thread_name_prefix="live")
        self._polling: asyncio.Task[None] | None = None

    async def stream(self, tickets: dict[str, str], receive: Receive, send: Send) -> None:
        queue: asyncio.Queue[bytes | None] = asyncio.Queue()
        self._listeners[queue] = tickets
        if self._polling is None or self._polling.done():
            self._polling = asyncio.create_task(self._poll())
        for signed in tickets.values():  # The page may have missed something while it was away.
            queue.put_nowait(topics.event(signed))
        leaving = asyncio.create_task(_end_on_disconnect(receive, queue))
        try:
            await send({"type": "http.response.start", "status": 200, "headers": HEADERS})
            while body := await _next_or_heartbeat(queue):
                await send({"type": "http.response.body", "body": body, "more_body": True})
            await send({"type": "http.response.body"})
        finally:
            leaving.cancel()
            del self._listeners[queue]

    def close(self) -> None:
        for queue in self._listeners:
            queue.put_nowait(None)

    async def _poll(self) -> None:
        known: dict[str, int] = {}
        while self._listeners:
            names = {name for tickets in self._listeners.values() for name in tickets}
            now = await asyncio.wrap_future(self._reader.submit(_read_versions, names))
            for queue, tickets in self._listeners.items():
                for name, signed in tickets.items():
                    if now.get(name) != known.get(name):
                        queue.put_nowait(topics.event(signed))
            known = now
            await asyncio.sleep(POLL_SECONDS)


HUB = Hub()


def with_streams(pages: App) -> App:
    async def app(scope: Message, receive: Receive, send: Send) -> None:
        if scope["type"] == "http" and scope["path"] == PATH:
            query = parse_qs(scope["query_string"].decode("latin-1"))
            if tickets := topics.redeem(query.get("ticket", [])):
                return await HUB.stream(tickets, receive, send)
        return await pages(scope, receive, send)

    return app


def _read_versions(names: set[str]) -> dict[str, int]:
    try:
        return topics.versions(names)
    except DatabaseError:
        connection.close()
        return {}


async def _next_or_heartbeat(queue: asyncio.Queue[bytes | None]) -> bytes | None:
    with suppress(TimeoutError):
        async with asyncio.timeout(HEARTBEAT_SECONDS):
            return await queue.get()
    return b": still here\n\n"


async def _end_on_disconnect(receive: Receive, queue: asyncio.Queue[bytes | None]) -> None:
    while (await receive())["type"] != "http.disconnect":
        pass
    queue.put_nowait(None)
