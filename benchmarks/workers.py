"""Trial throughput on PostgreSQL with three workers, beside one. The model takes half a second."""

import os
import subprocess
import sys
import tempfile
import time
import uuid
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager

import psycopg
from harness import LEANWALL, Server, bare, leanwall, run_trial

RUNS = 192


@contextmanager
def new_database(server: str) -> Iterator[str]:
    name = f"benchmark_{uuid.uuid4().hex}"
    with psycopg.connect(f"{server}/postgres", autocommit=True) as admin:
        admin.execute(f"CREATE DATABASE {name}")
        try:
            yield f"{server}/{name}"
        finally:
            admin.execute(f"DROP DATABASE {name} WITH (FORCE)")


def add_worker(web: Server, stack: ExitStack) -> None:
    own = {**web.environment, "LEANWALL_DATA": stack.enter_context(tempfile.TemporaryDirectory())}
    worker = subprocess.Popen([*LEANWALL, "worker"], env=own, stdout=subprocess.DEVNULL)
    stack.enter_context(worker)
    stack.callback(worker.terminate)


def main() -> None:
    if not (server := os.environ.get("LEANWALL_TEST_POSTGRES")):
        sys.exit("Set LEANWALL_TEST_POSTGRES to a server's address, without a database name.")
    rates = {}
    with ExitStack() as stack:
        model = stack.enter_context(bare("baselines:model", LATENCY="0.5"))
        settings = {
            "LEANWALL_DATABASE_URL": stack.enter_context(new_database(server)),
            "LEANWALL_SECRET_KEY": "placeholder",
            "LEANWALL_MODEL": "openai/instant",
            "LEANWALL_API_BASE": f"{model.url}/v1",
        }
        web = stack.enter_context(leanwall("--no-worker", **settings))
        owner = web.signed_in()
        for workers, more in ((1, 1), (3, 2)):
            for _ in range(more):
                add_worker(web, stack)
            while owner.get("/healthz").json()["workers"] < workers:
                time.sleep(0.2)
            time.sleep(3)
            run_trial(owner, 16 * workers)  # Each worker loads litellm on its first call.
            began = time.perf_counter()
            run_trial(owner, RUNS)
            rates[workers] = RUNS / (time.perf_counter() - began)
            print(f"{workers} of them: {rates[workers]:.2f} runs a second")
    print(f"Ratio {rates[3] / rates[1]:.2f}")


if __name__ == "__main__":
    main()
