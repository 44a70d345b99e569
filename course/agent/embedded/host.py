"""Starts the embedded model when it is first needed, and again if it dies."""

import atexit
import secrets
import tempfile
import threading
import time
from pathlib import Path

from course.agent.embedded.weights import LATEST
from course.agent.faults import ModelError
from course.agent.models import Model
from course.lib import child_processes

LOAD_TIMEOUT = 300


class Host:
    """Owns the child process that serves one local model at a time."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._child: child_processes.Child | None = None
        self._model: Model | None = None
        self._address = ""
        self._key = secrets.token_urlsafe()  # Keeps other programs and web pages off the port.

    @property
    def is_running(self) -> bool:
        return self._child is not None and self._child.poll() is None

    def ensure(self, model: Model) -> tuple[str, str]:
        """Start a server for `model` unless one is running, and return its address and key."""
        with self._lock:
            if not (self.is_running and self._model == model):
                self.stop()
                self._address, self._model = self._start(model), model
            return self._address, self._key

    def stop(self) -> None:
        if self._child:
            child_processes.stop(self._child)
        self._child = self._model = None

    def _start(self, model: Model) -> str:
        if not model.is_present:
            raise ModelError(why_missing(model))
        with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
            address_file, log_file = Path(folder, "address"), Path(folder, "log")
            address_file.touch()
            with log_file.open("wb") as log:
                self._child = child_processes.spawn(
                    "course.agent.embedded.server",
                    str(model.file),
                    str(address_file),
                    model.weights.chat_template if model.weights else "",
                    log=log,
                    env={"LEANWALL_EMBEDDED_KEY": self._key},
                )
            deadline = time.monotonic() + LOAD_TIMEOUT
            while self.is_running and time.monotonic() < deadline:
                if (address := address_file.read_text()).endswith("\n"):
                    return address.strip()
                time.sleep(0.05)
            self.stop()
            last_line = log_file.read_text(errors="replace").strip().rpartition("\n")[2]
        raise ModelError(
            f"{model.file} did not load ({last_line[:200]}). Check that it is a whole GGUF file "
            "and that 4 GB of memory are free."
        )


def why_missing(model: Model) -> str:
    """Return a message that says why a local model's file is absent, and what to do."""
    if model.weights:
        choice = "" if model.name == LATEST else f" --model {model.name}"
        return f"{model.title} is not downloaded yet. Run: leanwall model pull{choice}"
    return f"There is no file {model.file}. Check LEANWALL_MODEL."


HOST = Host()
atexit.register(HOST.stop)
