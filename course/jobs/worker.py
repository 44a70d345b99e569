"""The worker process."""

import gc
import os
import signal
import socket
import threading
import zlib
from contextlib import suppress
from typing import NoReturn

from django.db import Error
from filelock import FileLock

from course import config
from course.lib.child_processes import when_parent_ends
from course.site.startup import start_django
from course.site.storage import free_lock


def serve_jobs(*, with_parent: bool = False) -> NoReturn:
    stopping = threading.Event()
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, lambda *_: stopping.set())
    if with_parent:
        when_parent_ends(stopping.set)
    start_django()
    from course.jobs import direct_server, engine, heartbeats

    name, lock = _free_name()
    with lock:
        engine.work(name, direct_server.start(), stopping)
        with suppress(Error):
            heartbeats.expire(name)
        # Steps in flight are not waited for. The next worker resumes them.
        os._exit(0)


def _free_name() -> tuple[str, FileLock]:
    """A name that no running worker has. A restart gets the same one, and so its own jobs back."""
    machine = "local"
    if config.setting("DATABASE_URL"):  # Workers on one host may have separate data folders.
        machine = f"{socket.gethostname()}-{zlib.crc32(bytes(config.data_folder())):08x}"
    number, lock = free_lock("worker")
    return f"{machine}-{number}", lock


if __name__ == "__main__":
    gc.set_threshold(config.OBJECTS_BETWEEN_COLLECTIONS)
    serve_jobs(with_parent=True)
