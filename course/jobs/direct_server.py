"""The worker's side of a direct call. These have threads of their own, beside the jobs' lanes."""

import json
import logging
import secrets
import socket
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from functools import partial

from django.conf import settings
from django.db import close_old_connections
from django.utils.module_loading import import_string

from course import config
from course.jobs.direct import LENGTH, Address, framed, greeting
from course.lib.errors import BadInputError

THREADS = 32
SILENCE_SECONDS = 10
logger = logging.getLogger(__name__)


def start() -> Address:
    """Listen on a free port, until the process ends."""
    host = config.setting("WORKER_HOST") or "127.0.0.1"
    try:
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        listener = socket.create_server((host, 0), family=family, backlog=1024)
    except OSError as error:
        raise BadInputError(
            f"The worker cannot listen on {host}: {error.strerror}. Check LEANWALL_WORKER_HOST."
        ) from error
    address = Address(host, listener.getsockname()[1], secrets.token_urlsafe())
    accept = partial(_accept, listener, address.token)
    threading.Thread(target=accept, name="direct", daemon=True).start()
    return address


def _accept(listener: socket.socket, token: str) -> None:
    pool = ThreadPoolExecutor(THREADS, thread_name_prefix="direct")
    while True:
        try:
            caller, _ = listener.accept()
            caller.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            caller.sendall(greeting(token))
        except OSError:  # The caller left, or the process is out of files for now.
            time.sleep(0.01)
        else:
            pool.submit(_answer, caller, token.encode())


def _answer(caller: socket.socket, token: bytes) -> None:
    with caller, caller.makefile("rb") as stream:
        try:
            caller.settimeout(SILENCE_SECONDS)
            if not secrets.compare_digest(stream.read(len(token)), token):
                return
            (length,) = LENGTH.unpack(stream.read(LENGTH.size))
            name, message = json.loads(stream.read(length))
            close_old_connections()
            handler = import_string(settings.DIRECT_CALLS[name])
            caller.sendall(framed(handler(message, partial(_has_left, caller))))
        except (ConnectionError, TimeoutError):
            pass  # The caller has left. Whatever the handler had to store is stored.
        except Exception:
            logger.exception("A direct call broke")


def _has_left(caller: socket.socket) -> bool:
    caller.setblocking(False)
    try:
        return not caller.recv(1, socket.MSG_PEEK)
    except OSError as error:
        return not isinstance(error, BlockingIOError)
    finally:
        caller.settimeout(SILENCE_SECONDS)
