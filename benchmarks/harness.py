"""What the benchmarks share: real servers on loopback, and a light client to load them with."""

import os
import re
import socket
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

import httpx
import psutil

LEANWALL = (sys.executable, "-m", "course")
HERE = Path(__file__).parent


@dataclass(frozen=True)
class Server:
    url: str
    process: psutil.Process
    environment: Mapping[str, str]

    @property
    def megabytes(self) -> float:
        family = (self.process, *self.process.children(recursive=True))
        return sum(process.memory_info().rss for process in family) / 1e6

    @property
    def calls(self) -> int:
        """How many calls this server has answered, if it is the baseline model."""
        return int(httpx.get(self.url).text)

    def run(self, *arguments: str) -> str:
        return subprocess.check_output([*LEANWALL, *arguments], env=self.environment, text=True)

    def signed_in(self, user: str = "owner") -> httpx.Client:
        client = httpx.Client(base_url=self.url, follow_redirects=True, timeout=120)
        client.get(self.run("sign-in", user).strip())
        client.headers["X-CSRFToken"] = client.cookies["csrftoken"]
        return client


@contextmanager
def listening(command: Sequence[str], **variables: str) -> Iterator[Server]:
    """Run `command` with a free `--port` and an empty data folder, and wait until it answers."""
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    with tempfile.TemporaryDirectory() as data:
        own = {k: v for k, v in os.environ.items() if not re.match("LEANWALL_|.*_API_KEY", k)}
        environment = {**own, "LEANWALL_DATA": data, **variables}
        arguments = [*command, "--port", str(port)]
        with subprocess.Popen(arguments, env=environment, stdout=subprocess.DEVNULL) as process:
            try:
                while process.poll() is None:
                    with suppress(httpx.TransportError):
                        httpx.get(f"http://127.0.0.1:{port}/healthz", timeout=60)
                        break
                    time.sleep(0.05)
                yield Server(f"http://127.0.0.1:{port}", psutil.Process(process.pid), environment)
            finally:
                process.terminate()


def leanwall(*options: str, **variables: str) -> AbstractContextManager[Server]:
    return listening([*LEANWALL, "serve", *options], **variables)


def bare(application: str, **variables: str) -> AbstractContextManager[Server]:
    """Serve a baseline application on the same uvicorn as Leanwall uses."""
    options = ["--app-dir", str(HERE), "--log-level", "critical", "--lifespan", "off"]
    options += ["--timeout-graceful-shutdown", "1", "--timeout-keep-alive", "75"]
    command = [sys.executable, "-m", "uvicorn", application, *options]
    return listening(command, **variables)


def wait_for_jobs(client: httpx.Client) -> None:
    while client.get("/healthz").json()["jobs"]:
        time.sleep(0.15)


def run_trial(owner: httpx.Client, runs: int) -> None:
    """Start a trial, and return when its last run has a verdict."""
    form = {"arms": "crowded", "n": runs, "seed": 1, "pages": 3}
    trial = owner.post("/lab/trial/venue/", data=form, follow_redirects=False).headers["Location"]
    wait_for_jobs(owner)
    ended = [run["outcome"] for run in owner.get(f"{trial}results.json").json()["runs"]]
    assert set(ended) <= {"passed", "failed"}, ended


def percentile(values: Sequence[float], share: float) -> float:
    return sorted(values)[min(int(len(values) * share), len(values) - 1)]
