"""A real `leanwall serve`, in its own processes."""

import json
import os
import re
import signal
import subprocess
import sys
import time
from contextlib import contextmanager
from pathlib import Path

import httpx

LEANWALL = (sys.executable, "-m", "course")
PAIR = {"arm_1": "crowded", "arm_2": "lean", "seed": 1, "pages": 3}


def wait_until(condition, seconds=30):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, f"Still not true after {seconds} s: {condition}"
        time.sleep(0.05)
    return result


def iterations_of(client):
    """Of each of this person's runs that reached a verdict."""
    runs = client.get("/my-work.json").json()["transcripts"]
    judged = (run for run in runs if run["verdict"]["outcome"] in ("passed", "failed"))
    return [len(run["iterations"]) for run in judged]


class Site:
    def __init__(self, folder, environment=None, command=LEANWALL, options=()):
        self.folder, self.command, self.options = Path(folder), command, options
        self.environment = {**os.environ, "LEANWALL_DATA": str(self.folder / "data")}
        self.environment |= environment or {}
        self.folder.mkdir(exist_ok=True)
        self.log = self.folder / "serve.log"
        self.port = 0

    def __enter__(self):
        with self.log.open("wb") as log:
            self.process = subprocess.Popen(
                [*self.command, "serve", "--port", str(self.port), *self.options],
                env=self.environment,
                cwd=self.folder,
                stdout=log,
                stderr=log,
            )
        started = wait_until(self._address_or_death, 60)
        self.url, self.port = started[0], int(started[1])
        httpx.get(f"{self.url}/healthz", timeout=30).raise_for_status()
        return self

    def __exit__(self, *error):
        self.process.send_signal(signal.SIGINT)
        self.process.wait(15)
        assert "Traceback" not in self.log.read_text(), self.log.read_text()

    @contextmanager
    def stopped(self):
        """It comes back at the same address."""
        url = self.url
        self.__exit__()
        yield
        self.__enter__()
        self.url = url

    @contextmanager
    def worker(self, name):
        """With a data folder of its own, as on another machine."""
        own = self.environment | {"LEANWALL_DATA": str(self.folder / name)}
        with subprocess.Popen([*self.command, "worker"], env=own) as process:
            try:
                yield process
            finally:
                process.terminate()

    @property
    def health(self):
        return httpx.get(f"{self.url}/healthz", timeout=30).json()

    def _address_or_death(self):
        assert self.process.poll() is None, self.log.read_text()
        return re.search(r"http://[\w.]+:(\d+)", self.log.read_text())

    def run(self, *arguments):
        done = subprocess.run(
            [*self.command, *arguments, "--format", "json"],
            env=self.environment,
            cwd=self.folder,
            capture_output=True,
            text=True,
        )
        assert done.returncode == 0, done.stderr
        return json.loads(done.stdout)

    def owner_link(self, *user):
        return self.url + self.run("sign-in", *user)["path"]

    def client(self, *user):
        """Signed in, as the owner unless someone is named, and passing the CSRF check."""
        client = httpx.Client(base_url=self.url, follow_redirects=True, timeout=30)
        client.get(self.owner_link(*user))
        client.headers["X-CSRFToken"] = client.cookies["csrftoken"]
        return client

    def children(self):
        found = subprocess.run(["pgrep", "-P", str(self.process.pid)], capture_output=True)
        return [int(pid) for pid in found.stdout.split()]
