"""The few threads that pages run on, and whose turn it is. None ever waits for a slow device.

Python runs one thread at a time, and threads side by side spend half their time handing over. So
pages go one after another, and only a slow one lets the next start beside it.
"""

import asyncio
from contextlib import suppress
from typing import Any

from a2wsgi import WSGIMiddleware
from django.core.handlers.wsgi import WSGIHandler

from course.home.middleware import size_limit
from course.live.streams import Message, Receive, Send

SLOW_SECONDS = 0.025

_handler: Any = WSGIHandler()
_EVERYONE: Any = WSGIMiddleware(_handler, workers=4)
_PRESENTERS: Any = WSGIMiddleware(_handler, workers=1)  # Never behind a hall's votes.
_turn, _presenters_turn = asyncio.Lock(), asyncio.Lock()


async def pages(scope: Message, receive: Receive, send: Send) -> None:
    with suppress(asyncio.CancelledError):  # Only a server that is stopping cancels a request.
        if (body := await _body(scope, receive)) is not None:

            async def all_at_once() -> Message:
                return {"type": "http.request", "body": body}

            is_presenters = scope["path"].endswith("/drive/")
            async with _presenters_turn if is_presenters else _turn:
                if not is_presenters:
                    async with _presenters_turn:  # A step on its way to the hall goes first.
                        pass
                pool = _PRESENTERS if is_presenters else _EVERYONE
                page = asyncio.create_task(pool(scope, all_at_once, send))
                await asyncio.wait([page], timeout=SLOW_SECONDS)
            await page


async def finish() -> None:
    """A thread hands its page back through the event loop, so the loop must outlast it."""
    for pool in (_EVERYONE, _PRESENTERS):
        await asyncio.to_thread(pool.executor.shutdown, cancel_futures=True)


async def _body(scope: Message, receive: Receive) -> bytes | None:
    """None if the sender left. One that is too large stays unread, for Django to refuse."""
    length, body = int(dict(scope["headers"]).get(b"content-length", 0)), bytearray()
    while len(body) < length <= size_limit(scope["path"]):
        message = await receive()
        if message["type"] == "http.disconnect":
            return None
        body += message.get("body", b"")
    return bytes(body)
