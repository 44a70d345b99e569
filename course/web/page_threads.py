"""The few threads that pages run on, and whose turn it is. None ever waits for a slow device.

Python runs one thread at a time, and threads side by side waste time in handing over. So
pages go one after another, and only a slow one lets the next start beside it. With a plain pool,
a step takes much longer to reach a full hall (see docs/performance.md).
"""

import asyncio
from collections.abc import AsyncIterator
from contextlib import AbstractAsyncContextManager, asynccontextmanager, nullcontext
from weakref import WeakValueDictionary

from django.conf import settings
from django.core.handlers.wsgi import WSGIHandler
from django.http import parse_cookie

from course.live.streams import Message, Receive, Send
from course.site.code_views import may_run_code
from course.web.middleware import size_limit
from course.web.wsgi_pool import WSGIPool

SLOW_SECONDS = 0.025
SLOW_STEP_SECONDS = 0.25
"""Pages wait longer for a presenter's step: one that ran beside it would slow its broadcast."""
PLAIN = [(b"content-type", b"text/plain")]
STOPPING = b"The server is stopping, so that was not done. Try again in a moment."

_handler = WSGIHandler()
_EVERYONE = WSGIPool(_handler, workers=4)
_PRESENTERS = WSGIPool(_handler, workers=1)  # A click must not wait for votes.
_CODE = WSGIPool(_handler, workers=8)  # These mostly wait for the sandbox.
_turn, _presenters_turn = asyncio.Lock(), asyncio.Lock()
_own_turns = WeakValueDictionary[str, asyncio.Lock]()


async def pages(scope: Message, receive: Receive, send: Send) -> None:
    page = None
    try:
        if (body := await _body(scope, receive)) is None:
            return

        async def all_at_once() -> Message:
            return {"type": "http.request", "body": body}

        async with _own_turn(scope):
            async with _turn_of(scope["path"]) as (pool, seconds):
                page = asyncio.create_task(pool(scope, all_at_once, send))
                await asyncio.wait([page], timeout=seconds)
            await page
    except asyncio.CancelledError:  # Only a server that is stopping cancels a request.
        if page is None:
            await send({"type": "http.response.start", "status": 503, "headers": PLAIN})
            await send({"type": "http.response.body", "body": STOPPING})


def _own_turn(scope: Message) -> AbstractAsyncContextManager[object]:
    """A browser gets one of the threads for code at a time, so it cannot take them all."""
    if not may_run_code(scope["path"]):
        return nullcontext()
    cookies = parse_cookie(dict(scope["headers"]).get(b"cookie", b"").decode("latin-1"))
    return _own_turns.setdefault(cookies.get(settings.SESSION_COOKIE_NAME, ""), asyncio.Lock())


@asynccontextmanager
async def _turn_of(path: str) -> AsyncIterator[tuple[WSGIPool, float]]:
    """Wait for a turn. Gives the threads to run on, and how long the turn may last."""
    if path.endswith("/drive/"):
        async with _presenters_turn:
            yield _PRESENTERS, SLOW_STEP_SECONDS
    else:
        async with _turn:
            async with _presenters_turn:  # A step on its way to the hall goes first.
                pass
            yield _CODE if may_run_code(path) else _EVERYONE, SLOW_SECONDS


async def finish() -> None:
    """Wait for the pages in progress, which need the event loop to send their responses."""
    for pool in (_EVERYONE, _PRESENTERS, _CODE):
        await asyncio.to_thread(pool.executor.shutdown, cancel_futures=True)


async def _body(scope: Message, receive: Receive) -> bytes | None:
    """Read the whole body, or return None if the sender left. Django refuses a large one unread."""
    length, body = int(dict(scope["headers"]).get(b"content-length", 0)), bytearray()
    while len(body) < length <= size_limit(scope["path"]):
        message = await receive()
        if message["type"] == "http.disconnect":
            return None
        body += message.get("body", b"")
    return bytes(body)
