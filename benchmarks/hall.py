"""A hall from one address: everyone signs up, joins, and follows 40 steps while voting and typing.

A step's delay runs from the presenter's request leaving to a follower's event arriving. The bare
broadcaster gets the same followers and the same requests, which it answers without reading.
"""

import asyncio
import re
import resource
import sys
import time
from dataclasses import dataclass, field
from html import unescape
from random import Random

import aiohttp
from harness import Server, bare, leanwall, percentile

STEPS = range(2, 42)
SECONDS_A_STEP = 0.75
SECONDS_BETWEEN_SAVES = 10
PHRASE = "a placeholder phrase"


@dataclass
class Follower:
    session: aiohttp.ClientSession
    tickets: list[str] = field(default_factory=list)
    author: str = ""
    heard: dict[int, float] = field(default_factory=dict)

    async def ask(self, path: str, data: dict[str, str] | None = None) -> str:
        token = next((c.value for c in self.session.cookie_jar if c.key == "csrftoken"), "")
        headers = {"X-CSRFToken": token, "HX-Request": "true"}
        method = "GET" if data is None else "POST"
        async with self.session.request(method, path, data=data, headers=headers) as response:
            response.raise_for_status()
            return await response.text()

    async def sign_up(self, number: int) -> None:
        await self.ask("/accounts/signup/")
        fields = {"username": f"follower{number}", "password1": PHRASE, "next": "/healthz"}
        await self.ask("/accounts/signup/", fields)

    async def join(self, code: str) -> None:
        page = await self.ask(f"/join/{code}/")
        self.tickets = [unescape(t) for t in re.findall(r'data-ticket="([^"]+)"', page)]
        lesson = await self.ask("/lessons/two-loads/")
        self.author = re.findall(r'name="author" value="(\d+)"', lesson)[0]

    async def listen(self) -> None:
        query = [("ticket", ticket) for ticket in self.tickets]
        async with self.session.get("/live/", params=query) as stream:
            async for chunk in stream.content.iter_any():
                for step in re.findall(rb'"step": (\d+)', chunk):
                    self.heard.setdefault(int(step), time.perf_counter())

    async def work(self, talk: str, random: Random) -> None:
        """One vote, and a save every ten seconds."""
        whole = len(STEPS) * SECONDS_A_STEP
        first = random.uniform(0, SECONDS_BETWEEN_SAVES)
        saves = [
            first + n * SECONDS_BETWEEN_SAVES for n in range(int(whole / SECONDS_BETWEEN_SAVES))
        ]
        began, vote_at = time.perf_counter(), random.uniform(0, whole)
        for moment in sorted([*saves, vote_at]):
            await asyncio.sleep(began + moment - time.perf_counter())
            if moment == vote_at:
                await self.ask(f"{talk}polls/which-venue/vote/", {"line.choice": "1"})
            else:
                draft = {"author": self.author, "writer": "tab", "task": f"Typed at {moment}"}
                await self.ask("/exercises/two-loads-worksheet/draft/", draft)


def visitor(server: Server, cookies: dict[str, str] | None = None) -> Follower:
    jar, forever = aiohttp.CookieJar(unsafe=True), aiohttp.ClientTimeout(total=None)
    return Follower(
        aiohttp.ClientSession(server.url, cookie_jar=jar, cookies=cookies, timeout=forever)
    )


async def follow(server: Server, presenter: Follower, hall: list[Follower], talk: str) -> float:
    """The 95th percentile of the delay, in milliseconds."""
    listening = [asyncio.create_task(follower.listen()) for follower in hall]
    await asyncio.sleep(3)
    working = asyncio.gather(*(f.work(talk, Random(n)) for n, f in enumerate(hall)))
    sent = {}
    for step in STEPS:
        sent[step] = time.perf_counter()
        await presenter.ask(f"{talk}drive/", {"do": "go", "step": str(step)})
        await asyncio.sleep(sent[step] + SECONDS_A_STEP - time.perf_counter())
    await working
    files = sum(file.path.endswith("leanwall.sqlite3") for file in server.process.open_files())
    print(
        f"  {server.process.num_threads()} threads, {files} database files open, "
        f"{server.megabytes:.0f} MB"
    )
    for task in listening:
        task.cancel()
    for follower in (presenter, *hall):
        await follower.session.close()
    delays = [1000 * (f.heard[step] - sent[step]) for f in hall for step in STEPS]  # None missed.
    print(f"  median {percentile(delays, 0.5):.1f} ms, 95th {percentile(delays, 0.95):.1f} ms")
    return percentile(delays, 0.95)


async def measure(size: int) -> None:
    print(f"Leanwall and its worker, {size:,} followers")
    with leanwall() as server:
        owner = server.signed_in()
        started = owner.post("/lessons/two-loads/talk/start/")
        talk, page, cookies = started.url.path, started.text, dict(owner.cookies)
        presenter, hall = visitor(server, cookies), [visitor(server) for _ in range(size)]
        began = time.perf_counter()
        await asyncio.gather(*(follower.sign_up(n) for n, follower in enumerate(hall)))
        print(f"  all signed up in {time.perf_counter() - began:.1f} s")
        await asyncio.gather(*(f.join(re.findall(r"Code <b>(\w+)", page)[0]) for f in hall))
        await presenter.ask(f"{talk}drive/", {"do": "open", "subject": "which-venue"})
        ours = await follow(server, presenter, hall, talk)
    print("A bare ASGI broadcaster")
    with bare("baselines:broadcaster") as server:
        theirs = await follow(server, visitor(server), [visitor(server) for _ in range(size)], talk)
    print(f"Ratio at the 95th percentile: {ours / theirs:.1f}\n")


def main(*sizes: int) -> None:
    resource.setrlimit(
        resource.RLIMIT_NOFILE, (8192, resource.getrlimit(resource.RLIMIT_NOFILE)[1])
    )
    for size in sizes or (300, 1000):
        asyncio.run(measure(size))


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
