"""Whose turn it is. The pages here are stand-ins that end when they are told to."""

import asyncio

import pytest

from course.web import page_threads


class Pages:
    def __init__(self):
        self.started, self.endings, self.sent = [], {}, []

    async def __call__(self, scope, receive, send):
        self.started.append(scope["path"])
        await self.endings[scope["path"]].wait()

    async def send(self, message):
        self.sent.append(message)

    async def ask(self, *paths, session=""):
        self.endings |= {path: asyncio.Event() for path in paths}
        scopes = (
            {"path": path, "headers": [(b"cookie", f"sessionid={session}".encode())]}
            for path in paths
        )
        self.requests = [
            asyncio.create_task(page_threads.pages(s, None, self.send)) for s in scopes
        ]
        await asyncio.sleep(0.01)

    async def end(self, path):
        self.endings[path].set()
        await asyncio.sleep(0.01)


@pytest.fixture
def pages(monkeypatch):
    stand_in = Pages()
    for pool in ("_EVERYONE", "_PRESENTERS", "_CODE"):
        monkeypatch.setattr(page_threads, pool, stand_in)
    for turn in ("_turn", "_presenters_turn"):
        monkeypatch.setattr(page_threads, turn, asyncio.Lock())
    return stand_in


def test_pages_take_turns_and_a_presenter_goes_before_them_all(pages, monkeypatch):
    for limit in ("SLOW_SECONDS", "SLOW_STEP_SECONDS"):
        monkeypatch.setattr(page_threads, limit, 60)

    async def scene():
        await pages.ask("/a/", "/b/", "/drive/")
        await pages.end("/a/")
        assert pages.started == ["/a/", "/drive/"]
        await pages.end("/drive/")
        assert pages.started == ["/a/", "/drive/", "/b/"]

    asyncio.run(scene())


def test_a_page_that_never_ends_holds_up_nobody(pages, monkeypatch):
    monkeypatch.setattr(page_threads, "SLOW_STEP_SECONDS", page_threads.SLOW_SECONDS)

    async def scene():
        await pages.ask("/drive/", "/a/", "/b/")
        await pages.end("/b/")
        await asyncio.wait_for(pages.requests[-1], 30)
        assert pages.started == ["/drive/", "/a/", "/b/"]

    asyncio.run(scene())


def test_a_request_still_waiting_when_the_server_stops_is_told_so(pages, monkeypatch):
    for limit in ("SLOW_SECONDS", "SLOW_STEP_SECONDS"):
        monkeypatch.setattr(page_threads, limit, 60)

    async def scene():
        await pages.ask("/a/", "/b/")
        pages.requests[1].cancel()
        await pages.requests[1]
        assert (pages.started, pages.sent[0]["status"]) == (["/a/"], 503)

    asyncio.run(scene())


def test_one_browser_runs_one_piece_of_code_at_a_time(pages, monkeypatch):
    monkeypatch.setattr(page_threads, "SLOW_SECONDS", 0)
    monkeypatch.setattr(page_threads, "may_run_code", lambda path: path.startswith("/code"))

    async def scene():
        await pages.ask("/code1/", "/code2/", "/page/", session="pat")
        await pages.ask("/code3/", session="sam")
        assert pages.started == ["/code1/", "/page/", "/code3/"]
        await pages.end("/code1/")
        assert pages.started[-1] == "/code2/"

    asyncio.run(scene())
