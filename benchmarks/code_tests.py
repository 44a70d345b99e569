"""A class runs a code exercise's visible tests within one minute, and a few of them run away.

Each student runs once, at a random moment. Meanwhile another student keeps opening the lesson. The
baselines are the same two requests, made one at a time on the same server just before.

    python benchmarks/code_tests.py [STUDENTS [SECONDS]]
"""

import asyncio
import re
import sys
import time
from dataclasses import dataclass
from itertools import cycle
from random import Random
from statistics import median

import aiohttp
import httpx
from harness import Server, leanwall, percentile

STUDENTS, SECONDS, RUNAWAY_SHARE, BASELINE_REQUESTS = 300, 60, 0.03, 30
LESSON, TESTS = "/lessons/agent-loop/", "/exercises/write-the-loop/tests/"
OPENING = "def run_agent(model, tools, task, limit):"
RIGHT = f"""{OPENING}
    wall = [("user", task)]
    for _ in range(limit):
        reply = model(wall)
        if "answer" in reply:
            return reply["answer"]
        try:
            result = tools[reply["tool"]](**reply["arguments"])
        except Exception:
            result = "error"
        wall += [("call", reply["tool"]), ("result", result)]
"""
PASSED = "4 of 4 visible tests passed"
# Each runaway program, and what its author must be told.
RUNAWAYS = {
    f"{OPENING}\n    while True: pass": "time limit",
    f"{OPENING}\n    kept = []\n    while True: kept.append('x' * 100_000)": "memory limit",
    f"{OPENING}\n    while True: print(task)": "output limit",
}


@dataclass(frozen=True)
class Student:
    id: str
    headers: dict[str, str]


@dataclass(frozen=True)
class Reply:
    seconds: float
    is_right: bool


def enrol(server: Server, join: str, number: int) -> Student:
    with httpx.Client(base_url=server.url, follow_redirects=True, timeout=60) as client:
        client.get("/accounts/signup/")
        account = {"username": f"student{number}", "password1": "a placeholder phrase"}
        for address, fields in (("/accounts/signup/", account), (join, {})):
            token = {"X-CSRFToken": client.cookies["csrftoken"]}
            client.post(address, data=fields, headers=token).raise_for_status()
        id = re.findall(r'name="author" value="(\d+)"', client.get(LESSON).text)[0]
        cookies = "; ".join(f"{name}={value}" for name, value in client.cookies.items())
        return Student(id, {"Cookie": cookies, "X-CSRFToken": client.cookies["csrftoken"]})


async def ask(session: aiohttp.ClientSession, student: Student, code: str | None = None) -> Reply:
    """Run the tests on `code`, or with no code open the lesson."""
    began = time.perf_counter()
    if code is None:
        request, expected = session.get(LESSON, headers=student.headers), "Write the loop"
    else:
        fields = {"author": student.id, "code": f"{code}\n# Student {student.id}"}
        headers = student.headers | {"HX-Request": "true"}
        request = session.post(TESTS, data=fields, headers=headers)
        expected = RUNAWAYS.get(code, PASSED)
    try:
        async with request as response:
            is_right = response.status == 200 and expected in await response.text()
    except (aiohttp.ClientError, TimeoutError):
        is_right = False
    return Reply(time.perf_counter() - began, is_right)


def report(name: str, replies: list[Reply], baseline: list[Reply]) -> None:
    delays, usual = [r.seconds for r in replies], median(r.seconds for r in baseline)
    points = {"median": median(delays), "p95": percentile(delays, 0.95), "slowest": max(delays)}
    ratios = (f"{label} {at * 1000:.0f} ms ({at / usual:.1f}x)" for label, at in points.items())
    errors = sum(not reply.is_right for reply in replies)
    print(f"{name}: {len(replies)} requests, {errors} errors, baseline {usual * 1000:.0f} ms")
    print(f"  {', '.join(ratios)}")


async def measure(server: Server, reader: Student, students: list[Student], seconds: int) -> bool:
    """Print the delays, and return whether everybody got the right reply."""
    random, runaways = Random(0), max(len(RUNAWAYS), round(len(students) * RUNAWAY_SHARE))
    async with aiohttp.ClientSession(
        server.url, cookie_jar=aiohttp.DummyCookieJar(), connector=aiohttp.TCPConnector(limit=0)
    ) as session:

        async def run_soon(student: Student, code: str) -> Reply:
            await asyncio.sleep(random.uniform(0, seconds))
            return await ask(session, student, code)

        quiet_runs = [await ask(session, reader, RIGHT) for _ in range(BASELINE_REQUESTS)]
        quiet_pages = [await ask(session, reader) for _ in range(BASELINE_REQUESTS)]
        stopped = asyncio.gather(*map(run_soon, students[:runaways], cycle(RUNAWAYS)))
        runs = asyncio.gather(*(run_soon(student, RIGHT) for student in students[runaways:]))
        pages = []
        while not (runs.done() and stopped.done()):
            pages.append(await ask(session, reader))
            await asyncio.sleep(0.1)
    report("Sound code", runs.result(), quiet_runs)
    report("Runaway code", stopped.result(), quiet_runs)
    report("Another student's lesson page", pages, quiet_pages)
    replies = (*quiet_runs, *quiet_pages, *runs.result(), *stopped.result(), *pages)
    return all(reply.is_right for reply in replies)


def main(count: int = STUDENTS, seconds: int = SECONDS) -> None:
    with leanwall() as server:
        fields = {"name": "coders", "time_zone": "UTC", "is_open": "on"}
        join = re.findall(r"/join/\w+/", server.signed_in().post("/classes/", data=fields).text)[0]
        reader, *students = (enrol(server, join, number) for number in range(count + 1))
        print(f"{count} students within {seconds} s")
        if not asyncio.run(measure(server, reader, students, seconds)):
            sys.exit("Somebody got an error, or the wrong report.")


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
