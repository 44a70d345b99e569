"""The web process's part in a call: check the key, pass the body to a worker, and send its answer.

It is plain ASGI, so a call that waits for its model holds no thread and no database connection.
"""

import asyncio
from collections.abc import Awaitable, Callable, Mapping
from functools import partial
from weakref import WeakValueDictionary

from course.endpoint import keys
from course.endpoint.errors import Answer, ApiError, error_answer
from course.jobs import direct
from course.lib.textfiles import MEGABYTE
from course.live.streams import App, Message, Receive, Send

PATH = "/v1/chat/completions"
RUN_HEADER = "x-leanwall-run"
LARGEST_BODY = 4 * MEGABYTE
CALLS_AT_ONCE = 8
"""A person's further calls wait for these, so that nobody takes all of a worker's threads."""

_turns = WeakValueDictionary[int, asyncio.Semaphore]()


def with_endpoint(pages: App) -> App:
    async def app(scope: Message, receive: Receive, send: Send) -> None:
        if scope["type"] == "http" and (scope["method"], scope["path"]) == ("POST", PATH):
            return await _serve(scope, receive, send)
        return await pages(scope, receive, send)

    return app


async def relay(headers: Mapping[str, str], read_body: Callable[[], Awaitable[bytes]]) -> Answer:
    try:
        key = await direct.query(partial(keys.authenticate, headers.get("authorization", "")))
        body = _text(await read_body())
        call = {"owner": key.owner_id, "run": headers.get(RUN_HEADER, "")[:200], "body": body}
        async with _turns.setdefault(key.owner_id, asyncio.Semaphore(CALLS_AT_ONCE)):
            return Answer(**await direct.ask("completion", call, owner=str(key.owner_id)))
    except Exception as error:
        return error_answer(error)


async def _serve(scope: Message, receive: Receive, send: Send) -> None:
    headers = {name.decode(): value.decode(errors="replace") for name, value in scope["headers"]}
    body: asyncio.Future[bytes] = asyncio.Future()
    listening: list[asyncio.Task[None]] = []

    async def listen() -> None:
        """Gather the body, then stop waiting if the client hangs up. The worker still settles."""
        data = bytearray()
        while (message := await receive())["type"] != "http.disconnect":
            data += b"" if body.done() else message.get("body", b"")
            if not body.done() and (len(data) > LARGEST_BODY or not message.get("more_body")):
                body.set_result(bytes(data))
        relaying.cancel()

    def read_body() -> Awaitable[bytes]:
        listening.append(asyncio.create_task(listen()))
        return body

    relaying = asyncio.create_task(relay(headers, read_body))
    try:
        answer = await relaying
    except asyncio.CancelledError:  # The client has left, or else the server is stopping.
        answer = error_answer(ApiError(503, "stopping", "The server is stopping. Try again."))
    finally:
        for task in listening:
            task.cancel()
    await _send(answer, send)


def _text(body: bytes) -> str:
    if len(body) > LARGEST_BODY:
        message = f"The request is over the limit of {LARGEST_BODY // MEGABYTE} MB. Trim its wall."
        raise ApiError(413, "request_too_large", message)
    try:
        return body.decode("utf-8-sig")
    except UnicodeDecodeError as error:
        raise ApiError(400, "invalid_json", "The body must be JSON in UTF-8.") from error


async def _send(answer: Answer, send: Send) -> None:
    body = answer.body.encode()
    headers = {"content-type": answer.content_type, "content-length": str(len(body))}
    encoded = [(k.encode(), v.encode()) for k, v in (headers | answer.headers).items()]
    await send({"type": "http.response.start", "status": answer.status, "headers": encoded})
    await send({"type": "http.response.body", "body": body})
