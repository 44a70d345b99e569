"""The worker process."""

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
    from course.jobs.engine import expire_heartbeat, work

    name, lock = _free_name()
    with lock:
        work(name, stopping)
        with suppress(Error):
            expire_heartbeat(name)
        # Steps in flight are not waited for. The next worker resumes them.
        os._exit(0)


def _free_name() -> tuple[str, FileLock]:
    """The same name from one start to the next, and never that of a worker still running."""
    machine = "local"
    if config.setting("DATABASE_URL"):  # Two on one host may have data folders of their own.
        machine = f"{socket.gethostname()}-{zlib.crc32(bytes(config.data_folder())):08x}"
    number, lock = free_lock("worker")
    return f"{machine}-{number}", lock


if __name__ == "__main__":
    serve_jobs(with_parent=True)
