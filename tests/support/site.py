"""A real `leanwall serve`, in its own processes."""

import json
import os
import re
import signal
import ssl
import subprocess
import sys
import tempfile
import threading
import time
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

import httpx
import psutil

from tests.support.fork_server import CAN_FORK, Forked
from tests.support.migrated import DATABASE, copy_migrated_database

LEANWALL = (sys.executable, "-m", "course")
PAIR = {"arm_1": "crowded", "arm_2": "lean", "seed": 1, "pages": 3}
# Without a context, httpx loads every root certificate for each client, even on plain HTTP.
TLS = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)


def wait_until(condition, seconds=30):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, f"Still not true after {seconds} s: {condition}"
        time.sleep(0.05)
    return result


def iterations_of(client):
    """The number of iterations in each of this person's runs that reached a verdict."""
    runs = client.get("/my-work.json").json()["transcripts"]
    judged = (run for run in runs if run["verdict"]["outcome"] in ("passed", "failed"))
    return [len(run["iterations"]) for run in judged]


class Site:
    """A web process and its worker, and commands that run on the same data.

    They are forked, which is quick, and a thread here replaces the worker if it dies. Given a
    `command`, each starts afresh as it does for a user, and `serve` looks after its own worker.
    """

    def __init__(self, folder, environment=None, command=None, options=(), migrated=True):
        """Unless `migrated` is false, a new SQLite database is a copy of one that is ready."""
        self.folder, self.command, self.options = Path(folder), command or LEANWALL, options
        self.environment = {**os.environ, "LEANWALL_DATA": str(self.folder / "data")}
        self.environment |= environment or {}
        self.folder.mkdir(exist_ok=True)
        self.log = self.folder / "serve.log"
        self.port = 0
        self._forks, self._migrated, self._worker = CAN_FORK and not command, migrated, None

    def __enter__(self):
        self.log.write_text("")
        self._running = ExitStack()
        forks_worker = self._forks and "--no-worker" not in self.options
        options = (*self.options, "--no-worker") if forks_worker else self.options
        self.process = self._start(["serve", "--port", self.port, *options], self.log, self.log)
        started = wait_until(self._address_or_death, 60)
        self.url, self.port = started[0], int(started[1])
        if forks_worker:
            self._running.enter_context(self._supervised_worker())
        _get(f"{self.url}/healthz").raise_for_status()
        return self

    def __exit__(self, *error):
        with self._running:
            self.process.send_signal(signal.SIGINT)
        self.process.wait(15)
        assert "Traceback" not in self.log.read_text(), self.log.read_text()

    @contextmanager
    def stopped(self):
        """Stop the site, and start it again at the same address."""
        url = self.url
        self.__exit__()
        yield
        self.__enter__()
        self.url = url

    @contextmanager
    def worker(self, name):
        """Run a worker with a data folder of its own, as on another machine."""
        log = self.folder / f"{name}.log"
        with self._start(["worker"], log, log, LEANWALL_DATA=str(self.folder / name)) as process:
            try:
                yield process
            finally:
                process.terminate()
                print(log.read_text())

    @property
    def health(self):
        return _get(f"{self.url}/healthz").json()

    def run(self, *arguments):
        """Run a command, which must succeed, and return the JSON that it prints."""
        with tempfile.TemporaryDirectory() as scratch:
            stdout, stderr = Path(scratch, "stdout"), Path(scratch, "stderr")
            status = self._start([*arguments, "--format", "json"], stdout, stderr).wait()
            assert status == 0, stderr.read_text()
            return json.loads(stdout.read_text())

    def owner_link(self, *user):
        return self.url + self.run("sign-in", *user)["path"]

    def client(self, *user):
        """A client that is signed in, as the owner by default, and passes the CSRF check."""
        client = httpx.Client(base_url=self.url, follow_redirects=True, timeout=30, verify=TLS)
        client.get(self.owner_link(*user))
        client.headers["X-CSRFToken"] = client.cookies["csrftoken"]
        return client

    def children(self):
        """The process ids of the worker and of anything else that `serve` started."""
        forked = [self._worker.pid] if self._worker and self._worker.poll() is None else []
        return forked + [child.pid for child in psutil.Process(self.process.pid).children()]

    def _start(self, arguments, stdout, stderr, **variables):
        env = self.environment | variables
        database = Path(env["LEANWALL_DATA"], DATABASE)
        is_new = not env.get("LEANWALL_DATABASE_URL") and not database.exists()
        if self._migrated and is_new and arguments[0] != "restore":
            copy_migrated_database(database)
        with stdout.open("ab") as out, stderr.open("ab") as err:
            if self._forks:
                return Forked(arguments, env=env, cwd=self.folder, stdout=stdout, stderr=stderr)
            command = [*self.command, *map(str, arguments)]
            return subprocess.Popen(command, env=env, cwd=self.folder, stdout=out, stderr=err)

    @contextmanager
    def _supervised_worker(self):
        stopping = threading.Event()

        def supervise():
            while not stopping.wait(0.2):
                if self._worker.poll() is not None:
                    self._worker = self._start(["worker"], self.log, self.log)

        self._worker = self._start(["worker"], self.log, self.log)
        (supervisor := threading.Thread(target=supervise, daemon=True)).start()
        try:
            yield
        finally:
            stopping.set()
            supervisor.join()
            self._worker.terminate()
            with suppress(subprocess.TimeoutExpired):
                self._worker.wait(3)
            self._worker.kill()
            self._worker.wait()

    def _address_or_death(self):
        assert self.process.poll() is None, self.log.read_text()
        return re.search(r"http://[\w.]+:(\d+)", self.log.read_text())


def _get(url):
    return httpx.get(url, timeout=30, verify=TLS)
