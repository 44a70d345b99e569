"""Faults in real processes. Each gets a clear message, and then recovery with no help."""

import re
import sqlite3
import threading
from contextlib import closing, suppress
from itertools import count

import httpx
import psutil

from tests.support.needs import require
from tests.support.runs import stall_after_two
from tests.support.site import PAIR, Site, iterations_of, wait_until

SHEET = "/exercises/two-loads-worksheet/"
AS_A_BROWSER = {"Accept": "text/html"}


def draft_of(client):
    author = re.search(r'name="author" value="(\d+)"', client.get("/lessons/two-loads/").text)[1]
    return {"author": author, "writer": "tab"}


def test_all_that_a_killed_web_process_acknowledged_is_there(tmp_path):
    acknowledged = {}

    def keep_sending(what, client, address, fields):
        with suppress(httpx.TransportError):
            for number in count(1):
                response = client.post(address, data=fields(number), follow_redirects=False)
                if response.status_code < 400:
                    acknowledged[what] = number

    with Site(tmp_path, options=["--no-worker"]) as site:
        site.run("demo", "--students", "12")
        owner = site.client()
        talk = owner.post("/lessons/two-loads/talk/start/")
        owner.post(f"{talk.url.path}drive/", data={"do": "open", "subject": "which-venue"})
        owner.get(f"/join/{re.search(r'Code <b>([a-z0-9]+)', talk.text)[1]}/")
        own, vote = draft_of(owner), f"{talk.url.path}polls/which-venue/vote/"
        work = {
            "draft": (f"{SHEET}draft/", lambda n: own | {"task": n}),
            "submission": ("/exercises/fifth-call/", lambda n: own | {"text": n, "submit": ""}),
            "vote": (vote, lambda n: {"line.choice": min(n, 2)}),
        }
        senders = [
            threading.Thread(target=keep_sending, args=(what, owner, *how))
            for what, how in work.items()
        ]
        for sender in senders:
            sender.start()
        wait_until(lambda: len(acknowledged) == 3 and min(acknowledged.values()) > 5)
        site.process.kill()
        for sender in senders:
            sender.join()

    with site:
        kept = owner.get("/my-work.json").json()
    drafts = {draft["exercise_id"]: draft["answers"] for draft in kept["drafts"]}
    assert int(drafts["two-loads-worksheet"]["task"]) >= acknowledged["draft"]
    handed_in = {int(submission["answers"]["text"]) for submission in kept["submissions"]}
    assert handed_in >= set(range(1, acknowledged["submission"] + 1))
    assert kept["votes"][0]["keys"] == ["2"]


def test_postgresql_restarts_in_the_middle_of_a_run(tmp_path, provider, postgres):
    stall_after_two(provider)
    with Site(tmp_path, postgres.new_database()) as site:
        client = site.client()
        client.post("/labs/venue-pair/start/", data=PAIR)
        wait_until(lambda: len(provider.received) == 4, 60)
        with postgres.stopped():
            provider.open.set()
            page = client.get("/", headers=AS_A_BROWSER)
            assert (page.status_code, "database cannot be reached" in page.text) == (503, True)
            assert site.health["database"] is False
            wait_until(lambda: "will try again" in site.log.read_text())
        wait_until(lambda: site.health == {"database": True, "workers": 1, "jobs": 0}, 90)
        assert iterations_of(client) == [4, 4]


def test_the_disk_fills_in_the_middle_of_a_run(tmp_path, provider):
    require(hasattr(psutil, "RLIMIT_FSIZE"), "needs Linux, to stop another process from writing")
    stall_after_two(provider)
    with Site(tmp_path) as site:
        client = site.client()
        draft = draft_of(client) | {"task": "Written on a full disk"}
        client.post("/labs/venue-pair/start/", data=PAIR)
        wait_until(lambda: len(provider.received) == 4, 60)

        # Every write then fails, as on a full disk, and it needs no privilege.
        both = [psutil.Process(pid) for pid in (site.process.pid, *site.children())]
        for process in both:
            process.rlimit(psutil.RLIMIT_FSIZE, (0, psutil.RLIM_INFINITY))
        provider.open.set()
        refused = client.post(f"{SHEET}draft/", data=draft)
        assert (refused.status_code, "disk, which may be full" in refused.text) == (503, True)
        assert client.get("/lessons/two-loads/").status_code == 200
        # This leaves a little over one heartbeat of the silence to wait for.
        with closing(sqlite3.connect(tmp_path / "data/leanwall.sqlite3")) as database, database:
            database.execute("UPDATE jobs_heartbeat SET at = datetime('now', '-7 seconds')")
        wait_until(lambda: site.health["workers"] == 0)
        for process in both:
            process.rlimit(psutil.RLIMIT_FSIZE, (psutil.RLIM_INFINITY,) * 2)

        client.post(f"{SHEET}draft/", data=draft).raise_for_status()
        wait_until(lambda: site.health == {"database": True, "workers": 1, "jobs": 0}, 90)
        assert iterations_of(client) == [4, 4]
    assert len(provider.received) <= 8 + 2  # Nothing is paid for while it cannot be recorded.
    with closing(sqlite3.connect(tmp_path / "data/leanwall.sqlite3")) as database:
        assert database.execute("PRAGMA integrity_check").fetchall() == [("ok",)]
