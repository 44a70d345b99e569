"""A lesson page for signed-in students, beside a bare Django view of the same size.

The requests go round 100 students of one class, and every second one has work in the lesson: a
draft, a submission, or a submission and a finished lab. A page counts as served once it and every
request that it makes to Django on loading have been answered. Styles and scripts are served without
Django, and are counted only in the size of a first visit.
"""

import asyncio
import re
import time
from collections.abc import Sequence
from dataclasses import dataclass, replace
from html import unescape
from itertools import cycle
from statistics import fmean, median
from urllib.parse import urljoin

import aiohttp
import httpx
from harness import Server, bare, leanwall, wait_for_jobs

STUDENTS, ROUNDS, SECONDS, CONNECTIONS = 100, 5, 2, 32
CLASS, LESSON, EXERCISE = "readers", "/lessons/two-loads/", "two-loads-worksheet"
WORKSHEET = {
    "task": "Reconcile a month of invoices against the bank's statement.",
    "intrinsic": ["Judge whether two entries are one payment", "Add up the totals"],
    "extraneous": ["The bank's page headers", "Invoices that are already settled"],
    "heaviest": "1",
    "tool": "A function that sums a column",
    "call": 'total(column="amount")',
}
LAB = {"arm_1": "crowded", "arm_2": "lean", "seed": 1, "pages": 3}


@dataclass(frozen=True)
class Visit:
    cookies: str
    addresses: list[str]
    size: int


def enrol(server: Server, join: str, number: int) -> httpx.Client:
    student = httpx.Client(base_url=server.url, follow_redirects=True, timeout=60)

    def post(address: str, fields: dict[str, object]) -> None:
        token = {"X-CSRFToken": student.cookies["csrftoken"]}
        student.post(address, data=fields, headers=token).raise_for_status()

    student.get("/accounts/signup/")
    post("/accounts/signup/", {"username": f"student{number}", "password1": "a placeholder phrase"})
    post(join, {})
    page = student.get(LESSON).text
    assert f'name="cohort" value="{CLASS}"' in page, "The student did not join the class."
    if number % 2:
        author = re.findall(r'name="author" value="(\d+)"', page)[0]
        button = "save" if number % 6 == 1 else "submit"
        post(f"/exercises/{EXERCISE}/", {"author": author, button: "", **WORKSHEET})
        if number % 6 == 5:
            post("/labs/venue-pair/start/", LAB)
        assert WORKSHEET["tool"] in student.get(LESSON).text, "The student's work is not shown."
    return student


def visit_of(student: httpx.Client) -> Visit:
    """The page, and whatever it embeds or has htmx load without being asked."""
    page, addresses = student.get(LESSON).text, [LESSON]
    for tag in re.findall(r"<[a-z][^<>]*>", page):
        is_loaded = re.search(r'hx-trigger="[^"]*\b(load|revealed|intersect)\b', tag)
        attributes = "src|hx-get" if is_loaded else "src"
        links = re.findall(rf'\s(?:{attributes})="(/[^"]+)"', tag)
        addresses += [unescape(link) for link in links if not link.startswith("/static/")]
    cookies = "; ".join(f"{name}={value}" for name, value in student.cookies.items())
    return Visit(cookies, addresses, len(page.encode()))


async def rate(server: Server, visits: Sequence[Visit]) -> float:
    served, ends, turns = 0, time.perf_counter() + SECONDS, cycle(visits)
    async with aiohttp.ClientSession(
        server.url, cookie_jar=aiohttp.DummyCookieJar(), raise_for_status=True
    ) as session:

        async def keep_asking() -> None:
            nonlocal served
            while time.perf_counter() < ends:
                visit = next(turns)
                headers = {"Cookie": visit.cookies, "Accept-Encoding": "identity"}
                for address in visit.addresses:
                    async with session.get(address, headers=headers) as response:
                        await response.read()
                served += 1

        await asyncio.gather(*(keep_asking() for _ in range(CONNECTIONS)))
    return served / (SECONDS + time.perf_counter() - ends)


def transferred(client: httpx.Client, page: str) -> int:
    """The bytes of a page with all its styles and scripts, as on a first visit."""
    waiting, sizes = [page], {}
    while waiting:
        if (address := waiting.pop()) not in sizes:
            response = client.get(address).raise_for_status()
            sizes[address] = response.num_bytes_downloaded
            links = re.findall(r'"(/static/[^"]+|\.\.?/[\w/.]+\.js)"', response.text)
            waiting += (urljoin(address, link) for link in links)
    return sum(sizes.values())


def compare(ours: Server) -> None:
    owner = ours.signed_in()
    people = owner.post("/classes/", data={"name": CLASS, "time_zone": "UTC", "is_open": "on"})
    join = re.findall(r"/join/\w+/", people.text)[0]
    deadline = {"due_at": "2999-01-01T12:00"}
    owner.post(f"/classes/{CLASS}/exercises/{EXERCISE}/arrange/", data=deadline).raise_for_status()
    students = [enrol(ours, join, number) for number in range(STUDENTS)]
    wait_for_jobs(owner)
    lessons = set(re.findall(r'href="(/lessons/[\w-]+/)"', students[0].get("/").text))
    largest = max(transferred(students[0], page) for page in lessons)
    print(f"Largest lesson, compressed: {largest:,} bytes")

    visits = [visit_of(student) for student in students]
    print(f"Requests to Django for each page: {fmean(len(v.addresses) for v in visits):.1f}")
    size = round(fmean(visit.size for visit in visits))
    with bare("bare_django:application", SIZE=str(size)) as theirs:
        single = [replace(visit, addresses=[LESSON]) for visit in visits]
        rounds = [
            (asyncio.run(rate(ours, visits)), asyncio.run(rate(theirs, single)))
            for _ in range(ROUNDS)
        ]
    page, view = map(median, zip(*rounds, strict=True))
    print(f"{size:,} bytes: lesson {page:.0f}/s, bare view {view:.0f}/s, ratio {page / view:.2f}")


def main() -> None:
    with bare("baselines:model") as model:
        hosted = {"LEANWALL_MODEL": "openai/instant", "LEANWALL_API_BASE": f"{model.url}/v1"}
        with leanwall(OPENAI_API_KEY="placeholder", **hosted) as ours:
            compare(ours)


if __name__ == "__main__":
    main()
