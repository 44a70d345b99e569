"""A lesson page for a signed-in student, beside a bare Django view of the same size."""

import asyncio
import json
import re
import time
from statistics import median
from urllib.parse import urljoin

import aiohttp
import httpx
from harness import Server, bare, leanwall

ROUNDS, SECONDS, CONNECTIONS = 5, 2, 32
LESSON = "/lessons/two-loads/"


async def rate(server: Server, cookies: dict[str, str]) -> float:
    served, ends = 0, time.perf_counter() + SECONDS
    plain = {"Accept-Encoding": "identity"}
    async with aiohttp.ClientSession(server.url, cookies=cookies, headers=plain) as session:

        async def keep_asking() -> None:
            nonlocal served
            while time.perf_counter() < ends:
                async with session.get(LESSON, raise_for_status=True) as response:
                    await response.read()
                served += 1

        await asyncio.gather(*(keep_asking() for _ in range(CONNECTIONS)))
    return served / (SECONDS + time.perf_counter() - ends)


def transferred(client: httpx.Client, page: str) -> int:
    """The page with all its styles and scripts, as on a first visit."""
    waiting, sizes = [page], {}
    while waiting:
        if (address := waiting.pop()) not in sizes:
            response = client.get(address).raise_for_status()
            sizes[address] = response.num_bytes_downloaded
            links = re.findall(r'"(/static/[^"]+|\.\.?/[\w/.]+\.js)"', response.text)
            waiting += (urljoin(address, link) for link in links)
    return sum(sizes.values())


def main() -> None:
    with leanwall("--no-worker") as ours:
        student = json.loads(ours.run("demo", "--format", "json"))["sign_in"]["student"]
        client = httpx.Client(base_url=ours.url, follow_redirects=True, timeout=60)
        lessons = set(re.findall(r'href="(/lessons/[\w-]+/)"', client.get(student).text))
        size, cookies = len(client.get(LESSON).content), dict(client.cookies)
        print(f"Largest lesson, compressed: {max(transferred(client, p) for p in lessons):,} bytes")
        with bare("bare_django:application", SIZE=str(size)) as theirs:
            rounds = [
                [asyncio.run(rate(server, cookies)) for server in (ours, theirs)]
                for _ in range(ROUNDS)
            ]
    page, view = map(median, zip(*rounds, strict=True))
    print(f"{size:,} bytes: lesson {page:.0f}/s, bare view {view:.0f}/s, ratio {page / view:.2f}")


if __name__ == "__main__":
    main()
