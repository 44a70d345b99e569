"""The time from starting `serve` to its first page, beside `import litellm`, and its memory."""

import os
import socket
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from statistics import median

import httpx

ROUNDS = 5
PAGES = (
    "/start/",
    "/lessons/two-loads/",
    "/lessons/two-loads/talk/",
    "/lessons/two-loads/cockpit/",
    "/lab/",
    "/lab/walls/editor/",
    "/transcripts/venue-crowded-1000/",
)


def import_litellm() -> float:
    began = time.perf_counter()
    offline = {**os.environ, "LITELLM_LOCAL_MODEL_COST_MAP": "True"}
    subprocess.run([sys.executable, "-c", "import litellm"], env=offline, check=True)
    return time.perf_counter() - began


def first_page(data: str) -> tuple[float, float]:
    """Return the seconds to the first page, and the megabytes in use after serving `PAGES`."""
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    client = httpx.Client(base_url=f"http://127.0.0.1:{port}", timeout=60)
    command = [sys.executable, "-m", "course", "serve", "--port", str(port)]
    began = time.perf_counter()
    with subprocess.Popen(
        command, env={**os.environ, "LEANWALL_DATA": data}, stdout=subprocess.DEVNULL
    ) as server:
        try:
            while server.poll() is None:
                with suppress(httpx.ConnectError):
                    client.get("/").raise_for_status()
                    break
                time.sleep(0.02)
            seconds = time.perf_counter() - began
            for page in PAGES * 10:
                client.get(page).raise_for_status()
            kibibytes = subprocess.check_output(["ps", "-o", "rss=", "-p", str(server.pid)])
        finally:
            server.terminate()
    return seconds, int(kibibytes) * 1024 / 1e6


def main() -> None:
    with tempfile.TemporaryDirectory() as data:
        first_page(data)  # This creates the database, so that no timed start has to.
        rounds = [(import_litellm(), *first_page(data)) for _ in range(ROUNDS)]
    litellm, page, megabytes = map(median, zip(*rounds, strict=True))
    print(f"First page {page:.2f} s; import litellm {litellm:.2f} s; ratio {page / litellm:.2f}")
    print(f"Web process {megabytes:.0f} MB")


if __name__ == "__main__":
    main()
