"""The web process: its socket, uvicorn, and the worker it keeps alive."""

import errno
import gc
import ipaddress
import signal
import socket
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from importlib import import_module

import uvicorn
from django.conf import settings

from course.lib import child_processes
from course.lib.errors import BadInputError
from course.site.storage import data_file, free_lock

ADDRESS_FILE = "address"
SWITCH_SECONDS = 0.0002
RESTART_SECONDS = 2


def listen(host: str, port: int) -> socket.socket:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        listener = socket.create_server((host, port), family=family, backlog=2048)
    except OverflowError as error:
        raise BadInputError(f"--port must be from 0 to 65535, not {port}.") from error
    except OSError as error:
        if error.errno == errno.EADDRINUSE:
            raise BadInputError(
                f"Port {port} is in use. Stop what is using it, or pass --port {port + 1}."
            ) from error
        raise BadInputError(
            f"Cannot listen on {host}:{port}: {error.strerror}. Check --host and --port."
        ) from error
    # asyncio sets this only on sockets it made itself. Without it, small replies wait 40 ms.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def is_exposed(listener: socket.socket) -> bool:
    return not ipaddress.ip_address(listener.getsockname()[0]).is_loopback


def publish_address(listener: socket.socket) -> str:
    """Return the address where people reach this server, and save it for `sign-in` to print."""
    host, port = listener.getsockname()[:2]
    name = f"[{host}]" if ":" in host else host
    settings.LISTENS_ON = (host, port)
    if not settings.PUBLIC_URL:
        # A laptop in a room goes by whatever name or address the network gave it.
        settings.ALLOWED_HOSTS.append("*" if is_exposed(listener) else name)
    if ipaddress.ip_address(host).is_unspecified:
        name = "localhost"
    address: str = settings.PUBLIC_URL or f"http://{name}:{port}"
    data_file(ADDRESS_FILE).write_text(address)
    return address


def last_address() -> str:
    file = data_file(ADDRESS_FILE)
    return settings.PUBLIC_URL or (file.read_text() if file.exists() else "http://127.0.0.1:8000")


class _Server(uvicorn.Server):
    async def startup(self, sockets: list[socket.socket] | None = None) -> None:
        import_module(settings.ROOT_URLCONF)
        gc.freeze()  # A full collection of all that is imported would hold up a step of a talk.
        await super().startup(sockets)

    async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
        from course.live.hub import HUB
        from course.web import page_threads

        HUB.close()  # Streams never end by themselves, and uvicorn would wait for them.
        await super().shutdown(sockets)
        await page_threads.finish()


def serve(listener: socket.socket) -> None:
    _allow_many_open_files()
    options = uvicorn.Config(
        "course.asgi:application",
        lifespan="off",
        ws="none",
        log_level="warning",
        log_config=None,  # Its own handler would print what RedactingFormatter leaves out.
        access_log=False,  # Addresses can hold sign-in tokens.
        timeout_graceful_shutdown=2,
        timeout_keep_alive=75,  # With less, an autosave can meet a connection that is closing.
    )
    # uvicorn raises the signal again once it has stopped. This makes both kinds end cleanly.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    # A page that is slow in Python must not keep the others waiting at each of their queries.
    sys.setswitchinterval(SWITCH_SECONDS)
    _, in_use = free_lock("serve")
    with in_use, suppress(KeyboardInterrupt):
        _Server(options).run([listener])


@contextmanager
def supervised_worker() -> Iterator[None]:
    stopping = threading.Event()

    def supervise() -> None:
        while not stopping.is_set():
            worker = child_processes.spawn("course.jobs.worker")
            while worker.poll() is None and not stopping.wait(0.5):
                pass
            child_processes.stop(worker)
            stopping.wait(RESTART_SECONDS)

    supervisor = threading.Thread(target=supervise, name="supervisor")
    supervisor.start()
    try:
        yield
    finally:
        stopping.set()
        supervisor.join()


def _allow_many_open_files() -> None:
    if sys.platform != "win32":
        import resource

        soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
        with suppress(ValueError, OSError):
            resource.setrlimit(resource.RLIMIT_NOFILE, (max(soft, 8192), hard))
