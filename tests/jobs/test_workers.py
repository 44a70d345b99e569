"""Several real workers and web processes, which share PostgreSQL and no files."""

import re

import psycopg

from tests.support.runs import stall_after_two
from tests.support.site import PAIR, Site, iterations_of, wait_until


def test_another_worker_finishes_a_killed_workers_runs(tmp_path, provider, postgres):
    stall_after_two(provider)
    with Site(tmp_path, postgres.new_database(), options=["--no-worker"]) as site:
        client = site.client()
        with site.worker("first") as first:
            client.post("/labs/venue-pair/start/", data=PAIR)
            wait_until(lambda: len(provider.received) == 4, 60)
            with site.worker("second"):
                wait_until(lambda: site.health["workers"] == 2, 60)
                first.kill()
                provider.open.set()
                wait_until(lambda: site.health == {"database": True, "workers": 1, "jobs": 0}, 90)
        assert iterations_of(client) == [4, 4]
    assert len(provider.received) == 8 + 2  # The two that were in flight are asked again.


def test_the_scheduler_fires_each_task_once_however_many_workers(tmp_path, postgres):
    names = ("COGNITION", "SELF_OBSERVATION", "AUDIT")
    settings = postgres.new_database() | {f"LEANWALL_{name}_EVERY": "2s" for name in names}
    site = Site(tmp_path, settings)
    site.run("demo", "--students", "1")
    with (
        site.worker("first"),
        site.worker("second"),
        psycopg.connect(settings["LEANWALL_DATABASE_URL"], autocommit=True) as database,
    ):

        def fired(task):
            ended = "status NOT IN ('waiting', 'under_way') AND trigger = 'scheduled'"
            query = f"SELECT created_at FROM cognition_cycle WHERE task = %s AND {ended} ORDER BY 1"
            times = [at for (at,) in database.execute(query, [task])]
            return len(times) > 2 and times

        for task in ("cognition_cycle", "self_observation", "engine_audit"):
            first, second, third, *_ = wait_until(lambda task=task: fired(task), 90)
            assert min(second - first, third - second).total_seconds() > 1
    assert list(tmp_path.glob("*/thoughts/site.audit/*.md"))


def test_a_step_reaches_followers_on_another_web_process(tmp_path, postgres):
    database = postgres.new_database()
    here, there = (Site(tmp_path / name, database, options=["--no-worker"]) for name in "ab")
    with here, there:
        presenter, follower = here.client(), there.client()
        talk = presenter.post("/lessons/two-loads/talk/start/")
        page = follower.get(f"/join/{re.search(r'Code <b>([a-z0-9]+)', talk.text)[1]}/").text
        tickets = re.findall(r'data-ticket="([^"]+)"', page)
        with follower.stream("GET", "/live/", params={"ticket": tickets}) as stream:
            lines = stream.iter_lines()
            assert any('"step": 1' in line for line in lines)
            presenter.post(f"{talk.url.path}drive/", data={"do": "go", "step": 7})
            assert any('"step": 7' in line for line in lines)
