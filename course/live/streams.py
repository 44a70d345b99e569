"""The event stream, in plain ASGI: it holds no thread and no database connection."""

import asyncio
from collections.abc import Awaitable, Callable
from typing import Any
from urllib.parse import parse_qs

from course.live import topics
from course.live.hub import HUB, Inbox

Message = dict[str, Any]
Receive = Callable[[], Awaitable[Message]]
Send = Callable[[Message], Awaitable[None]]
App = Callable[[Message, Receive, Send], Awaitable[None]]

PATH = "/live/"
HEADERS = [
    (b"content-type", b"text/event-stream"),
    (b"cache-control", b"no-store"),
    (b"x-accel-buffering", b"no"),
]


def with_streams(pages: App) -> App:
    async def app(scope: Message, receive: Receive, send: Send) -> None:
        if scope["type"] == "http" and scope["path"] == PATH:
            query = parse_qs(scope["query_string"].decode("latin-1"))
            if names := topics.redeem(query.get("ticket", [])):
                return await _stream(names, receive, send)
        return await pages(scope, receive, send)

    return app


async def _stream(names: set[str], receive: Receive, send: Send) -> None:
    with HUB.listening(names) as inbox:
        leaving = asyncio.create_task(_end_on_disconnect(receive, inbox))
        try:
            await send({"type": "http.response.start", "status": 200, "headers": HEADERS})
            while body := await inbox.get():
                await send({"type": "http.response.body", "body": body, "more_body": True})
            await send({"type": "http.response.body"})
        finally:
            leaving.cancel()


async def _end_on_disconnect(receive: Receive, inbox: Inbox) -> None:
    while (await receive())["type"] != "http.disconnect":
        pass
    inbox.put_nowait(None)
