"""Asking a worker for an answer at once, with no job and no queue. The caller holds no thread.

Each call has a connection of its own. The worker greets it with a digest of the token in its
heartbeat, the caller sends that token and one JSON message, and the worker sends one back.
"""

import asyncio
import json
import struct
import time
from collections.abc import Callable
from contextlib import closing, suppress
from dataclasses import dataclass
from typing import Any, TypeVar

from asgiref.sync import sync_to_async
from django.db import Error, connection
from django.db.models import DateTimeField
from django.utils import timezone

from course.jobs.heartbeats import EXPIRES_AFTER
from course.jobs.models import Heartbeat
from course.lib.digests import digest
from course.lib.errors import LeanwallError
from course.site.batch import Batch, Parameter

T = TypeVar("T")

LENGTH = struct.Struct("!I")
GREETING_SECONDS = 3
PATIENCE = 10
"""How many seconds a call waits for a worker that may be starting."""

_ALIVE = Batch(Heartbeat.objects.filter(at__gt=Parameter("since", DateTimeField()), port__gt=0))


class NoWorkerError(LeanwallError):
    """No worker took the call, or the one that took it stopped."""


@dataclass(frozen=True)
class Address:
    host: str
    port: int
    token: str


def greeting(token: str) -> bytes:
    return digest(token, length=32).encode()


def framed(message: object) -> bytes:
    data = json.dumps(message).encode()
    return LENGTH.pack(len(data)) + data


async def ask(name: str, message: object, *, owner: str) -> Any:
    """Have a worker call one of DIRECT_CALLS. An owner's calls go to one worker while it lives."""
    token, reader, writer = await _connect(owner)
    with closing(writer):
        try:
            writer.write(token.encode() + framed([name, message]))
            (length,) = LENGTH.unpack(await reader.readexactly(LENGTH.size))
            return json.loads(await reader.readexactly(length))
        except (OSError, EOFError) as error:  # It may have begun, so no other worker is asked.
            raise NoWorkerError("The worker stopped before it answered. Try again.") from error


@sync_to_async
def query(read: Callable[[], T]) -> T:
    """Run a short query off the event loop, on a thread that serves no pages."""
    try:
        return read()
    except Error:
        connection.close()  # The next query then opens a new connection.
        raise


async def _connect(owner: str) -> tuple[str, asyncio.StreamReader, asyncio.StreamWriter]:
    deadline = time.monotonic() + PATIENCE
    while True:
        workers = await query(_live_workers)
        for worker in sorted(workers, key=lambda each: digest(owner, each.worker)):
            with suppress(OSError, EOFError):
                async with asyncio.timeout(GREETING_SECONDS):
                    return worker.token, *await _greeted_by(worker)
        if time.monotonic() > deadline:
            raise NoWorkerError(
                "No worker can be reached. The site's owner should check LEANWALL_WORKER_HOST."
                if workers
                else "No worker is running. The site's owner can start one with: leanwall worker"
            )
        await asyncio.sleep(0.2)


async def _greeted_by(worker: Heartbeat) -> tuple[asyncio.StreamReader, asyncio.StreamWriter]:
    """A dead worker's port may now be another program's, so nothing is sent before the greeting."""
    reader, writer = await asyncio.open_connection(worker.host, worker.port)
    try:
        if await reader.readexactly(len(expected := greeting(worker.token))) != expected:
            raise ConnectionRefusedError
    except BaseException:
        writer.close()
        raise
    return reader, writer


def _live_workers() -> list[Heartbeat]:
    return _ALIVE.fetch(since=timezone.now() - EXPIRES_AFTER)[Heartbeat]
