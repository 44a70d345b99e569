"""Runs `leanwall` commands as forks of a process that has already imported their libraries.

A new interpreter takes a second to import Django, and six more to import litellm. A fork is still
a process of its own, with its own settings and connections, which a test can signal or kill.
"""

import atexit
import gc
import json
import os
import signal
import subprocess
import sys
import threading
import time
from contextlib import suppress
from functools import cache
from importlib import import_module
from pathlib import Path

CAN_FORK = sys.platform == "linux"  # macOS's system libraries do not survive a fork.
# None of these may read Django's settings or start a thread when it is imported.
LIBRARIES = (
    "course.agent.gateway",
    "course.agent.loop",
    "course.cli.main",
    "course.markup.folder",
    "course.site.startup",
    "django.contrib.auth.password_validation",
    "django.core.handlers.asgi",
    "django.core.mail",
    "django.core.serializers.json",
    "django.template.defaulttags",
    "django.views.generic",
    "httpx",
    "psycopg",
    "uvicorn",
)
MODEL_COMMANDS = ("agent", "cognition", "self-observe", "trial", "worker")

_one_request = threading.Lock()


class Forked:
    """A running command, with the methods of `subprocess.Popen` that tests use."""

    def __init__(self, arguments, *, env, cwd, stdout, stderr):
        """Output is appended to the files at `stdout` and `stderr`."""
        self.args, self.returncode = [str(argument) for argument in arguments], None
        paths = {"cwd": str(cwd), "stdout": str(stdout), "stderr": str(stderr)}
        with _one_request:
            self.pid = _ask({"arguments": self.args, "env": env, **paths})

    def __enter__(self):
        return self

    def __exit__(self, *error):
        self.wait()

    def poll(self):
        with _one_request:
            if self.returncode is None:
                self.returncode = _ask({"poll": self.pid})
        return self.returncode

    def wait(self, timeout=None):
        began = time.monotonic()
        while self.poll() is None:
            if timeout is not None and time.monotonic() - began > timeout:
                raise subprocess.TimeoutExpired(self.args, timeout)
            time.sleep(0.02)
        return self.returncode

    def send_signal(self, number):
        if self.poll() is None:
            with suppress(ProcessLookupError):
                os.kill(self.pid, number)

    def terminate(self):
        self.send_signal(signal.SIGTERM)

    def kill(self):
        self.send_signal(signal.SIGKILL)


def _ask(request):
    server = _server()
    print(json.dumps(request), file=server.stdin, flush=True)
    return json.loads(server.stdout.readline())


@cache
def _server():
    server = subprocess.Popen(
        [sys.executable, "-m", __name__],
        cwd=Path(__file__).parents[2],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        text=True,
    )
    atexit.register(server.communicate)
    return server


def _serve():
    """Answer requests until the tests end, then kill any command that they left running."""
    gc.disable()
    running = set()
    for line in sys.stdin:
        request = json.loads(line)
        if pid := request.get("poll"):
            ended, status = os.waitpid(pid, os.WNOHANG)
            running.discard(ended)
            answer = os.waitstatus_to_exitcode(status) if ended else None
        else:
            _import_for(request["arguments"][0])
            if not (answer := os.fork()):
                _run_command(**request)
            running.add(answer)
        print(json.dumps(answer), flush=True)
    for pid in running:
        os.kill(pid, signal.SIGKILL)
    os._exit(0)


def _import_for(command):
    for name in LIBRARIES:
        import_module(name)
    import_module("course.wall.tokens").count_tokens("This loads the vocabulary.")
    if command == "worker":
        import_module("dbos")
    if command in MODEL_COMMANDS:
        import_module("course.agent.client").litellm()
        import_module("openai.resources.chat")
    gc.freeze()


def _run_command(arguments, env, cwd, stdout, stderr):
    from course.cli.main import main

    offline = {name: value for name, value in os.environ.items() if name.startswith("LITELLM_")}
    os.environ.clear()
    os.environ.update(env | offline)
    os.chdir(cwd)
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    for descriptor, path in enumerate((stdout, stderr), start=1):
        os.dup2(os.open(path, os.O_WRONLY | os.O_APPEND | os.O_CREAT), descriptor)
    gc.enable()
    sys.exit(main(arguments))


if __name__ == "__main__":
    _serve()
