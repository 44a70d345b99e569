"""Run Django on a pool of threads, and send its responses from the event loop.

A page crosses between the loop and its thread once each way. With a2wsgi's own middleware it
crosses three more times, and the thread waits for the loop at each.
"""

import asyncio
import gc
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from io import BytesIO
from typing import Any

from a2wsgi.wsgi import build_environ
from django.core.handlers.wsgi import WSGIHandler

from course.live.streams import Message, Receive, Send

BODY = {"type": "http.response.body"}
LARGE_BYTES = 1_000_000


class WSGIPool:
    """An ASGI application. Its `receive` must give the request's whole body at once."""

    def __init__(self, handler: WSGIHandler, workers: int) -> None:
        self._handler = handler
        self.executor = ThreadPoolExecutor(workers, thread_name_prefix="page")

    async def __call__(self, scope: Any, receive: Receive, send: Send) -> None:
        on_thread: Any = partial(asyncio.get_running_loop().run_in_executor, self.executor)
        body: Any = BytesIO((await receive())["body"])
        start, response = await on_thread(self._respond, build_environ(scope, body))
        await send(start)
        if not response.streaming:
            return await send({**BODY, "body": response.content})
        try:
            chunks = iter(response)
            while (chunk := await on_thread(next, chunks, None)) is not None:
                await send({**BODY, "body": chunk, "more_body": True})
            await send(BODY)
        finally:
            await on_thread(response.close)

    def _respond(self, environ: Any) -> tuple[Message, Any]:
        start: Message = {"type": "http.response.start"}

        def start_response(status: str, headers: list[tuple[str, str]], *_: object) -> Any:
            start["status"] = int(status[:3])
            start["headers"] = [
                (name.lower().encode(), value.strip().encode("latin-1")) for name, value in headers
            ]

        response: Any = self._handler(environ, start_response)
        if not response.streaming:
            response.close()  # This tidies the database connection, which belongs to this thread.
            if environ["wsgi.input"].tell() + len(response.content) > LARGE_BYTES:
                # A page leaves its texts in cycles, and the collector counts objects, not bytes.
                gc.collect(1)
        return start, response
