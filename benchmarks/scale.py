"""The cockpit of a long log and the gradebook of a large class, each beside a tenth of itself.

Times are means over the same total work, so that both sizes bear their share of garbage collection.
"""

import json
import os
import tempfile
import time
import tracemalloc
from typing import Any

from course.startup import open_database

ROUNDS = 5


def cost(client: Any, address: str, rounds: int) -> tuple[float, float]:
    """Seconds, and megabytes at the peak."""
    client.get(address)  # Warms the caches.
    began = time.perf_counter()
    for _ in range(rounds):
        assert client.get(address).status_code == 200
    seconds = (time.perf_counter() - began) / rounds
    tracemalloc.start()
    client.get(address)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return seconds, peak / 1e6


def cockpit(client: Any, size: int) -> str:
    roles = ("user", "assistant")
    log = [{"role": roles[n % 2], "content": f"Turn {n}. " + "brick " * 60} for n in range(size)]
    return f"{client.post('/lab/import/', {'text': json.dumps(log)}).url}?iteration={size // 2}"


def gradebook(client: Any, size: int) -> str:
    from course.home.demo import make_demo

    make_demo(size)
    return "/classes/demo/gradebook/"


def main() -> None:
    with tempfile.TemporaryDirectory() as data:
        os.environ.update(LEANWALL_DATA=data, LEANWALL_DATABASE_URL="")
        open_database()

        from django.test import Client

        from course.classroom.links import owner

        client = Client(SERVER_NAME="localhost")
        client.force_login(owner())
        for page, size in ((cockpit, 2000), (gradebook, 3000)):
            small = cost(client, page(client, size // 10), 10 * ROUNDS)
            large = cost(client, page(client, size), ROUNDS)
            print(
                f"{page.__name__} of {size:,}: {large[0]:.2f} s and {large[1]:.0f} MB, which is "
                f"{large[0] / small[0]:.1f} × the time and {large[1] / small[1]:.1f} × the memory"
            )


if __name__ == "__main__":
    main()
