"""Policies in Python, on every page that takes a policy."""

import json

import pytest
from django.utils import timezone

from course.lab.models import Run, SavedPolicy
from course.lab.policy_form import STARTER
from course.site.code_views import may_run_code
from course.wall.policy import Policy
from tests.lab.test_instruments import BUILDER, LOG, RECORDED, RULES
from tests.support.policies import BRIEF, BROKEN, as_filled_in, save_policy
from tests.support.runs import work_off_the_queue

PYTHON = RULES | {"results": "plain", "python": "on", "code": BRIEF}
HTMX = {"HX-Request": "true"}
AT_LINE_2 = "The policy, line 2: KeyError"
TRIAL = {"arms": ["mine"], "n": 1, "seed": 1, "pages": 1}
ID = "00000000-0000-0000-0000-000000000000"


@pytest.fixture
def no_sandbox(monkeypatch):
    """Call it, and any later use of the sandbox fails the test."""

    def fail(*arguments):
        pytest.fail("The sandbox was called.")

    return lambda: monkeypatch.setattr("course.lib.sandbox.call", fail)


@pytest.mark.parametrize(
    "path",
    [
        BUILDER,
        "/lab/trial/venue/",
        f"/trials/{ID}/play/",
        f"/transcripts/{ID}/fork/1/",
        f"/transcripts/{ID}/mark/",
    ],
)
def test_a_page_that_builds_walls_is_served_apart(path):
    assert may_run_code(path)


def test_the_preview_runs_the_code_and_its_address_holds_only_the_rules(client, student):
    page = client.post(BUILDER, PYTHON, headers=HTMX)
    assert "In brief: " in page.text
    assert not page.context["preview"].instruments.measure.missing
    assert "pages=3" in page["HX-Replace-Url"]
    assert "build_wall" not in page["HX-Replace-Url"]


def test_the_starter_works_and_a_link_cannot_bring_code_of_its_own(client, student):
    page = client.get(BUILDER, PYTHON | {"code": BROKEN})
    assert page.context["form"].policy.code == STARTER
    assert "rewritten by build_wall" in page.text


@pytest.mark.parametrize(
    ("code", "message"),
    [
        (BROKEN, AT_LINE_2),
        ("\n\ndef build_wall(:", "line 3: SyntaxError"),
        ("def build_wall(blocks, task): return 7", "must return a list"),
        (" ", "must define build_wall"),
        ("#" * 20_001, "over the limit of 20,000"),
    ],
    ids=range(5),
)
def test_an_error_is_beside_the_code_and_leaves_the_preview(client, student, code, message):
    page = client.post(BUILDER, PYTHON | {"code": code}, headers=HTMX)
    assert message in page.context["form"].errors["code"][0]
    assert f">\n{code}</textarea>" in page.text.replace("&#x27;", "'")
    assert page["HX-Retarget"] == "#problems"


@pytest.mark.parametrize("action", ["", "save"])
def test_a_visitor_runs_no_code_and_keeps_it(client, db, no_sandbox, action):
    no_sandbox()
    page = client.post(BUILDER, PYTHON | {"do": action}).text
    assert "Sign in to run code" in page
    assert "In brief: " in page


def test_saved_code_opens_again_and_a_clash_keeps_what_was_typed(client, student):
    page = client.post(BUILDER, PYTHON | {"do": "save"}, follow=True)
    assert page.context["form"].policy.code == SavedPolicy.objects.get().policy.code == BRIEF
    again = as_filled_in(page) | {"code": f"{BRIEF}# More", "do": "save", "on_clash": "ask"}
    clash = client.post(BUILDER, again).text
    assert "Save as mine-2" in clash
    assert "# More" in clash


def test_broken_code_is_saved_and_not_run(client, student, provider):
    page = client.post(BUILDER, PYTHON | {"code": BROKEN, "do": "run"}, follow=True)
    assert f"It was not run. {AT_LINE_2}" in page.text
    assert (SavedPolicy.objects.get().policy.code, Run.objects.count()) == (BROKEN, 0)


def test_both_downloads_load_as_policies(client, student, tmp_path):
    for action, name in (("download", "a.yaml"), ("download-code", "a.py")):
        file = client.post(BUILDER, PYTHON | {"budget": 900, "do": action})
        (tmp_path / name).write_bytes(file.content)
    whole, code = Policy.load(tmp_path / "a.yaml"), Policy.load(tmp_path / "a.py").code
    assert (whole.code, whole.budget) == (BRIEF, 900)
    assert code.startswith(BRIEF)
    assert "#   budget: 900" in code


def test_saved_code_counts_towards_the_quota(client, student, settings):
    settings.QUOTA_MB = 0.025
    long = PYTHON | {"code": BRIEF + "#" * 15_000, "do": "save"}
    assert [client.post(BUILDER, long).status_code for _ in range(2)] == [302, 302]
    assert "would pass your limit" in client.post(BUILDER, long | {"name": "more"}).text
    assert SavedPolicy.objects.count() == 1


def test_reading_a_running_or_stored_trial_runs_no_code(client, student, provider, no_sandbox):
    save_policy(student, code=BRIEF)
    lab = {"arm_1": "mine", "arm_2": "lean", "seed": 1, "pages": 1}
    client.post("/labs/venue-pair/start/", lab)
    finished = client.post("/lab/trial/venue/", TRIAL).url
    work_off_the_queue()
    assert [run.outcome for run in Run.objects.all()] == ["passed"] * 3
    stored = Run.objects.last().stored.get_absolute_url()
    client.post("/labs/venue-pair/start/", lab | {"seed": 2})
    fork = client.post(f"{RECORDED}fork/4/", {"policy": "mine"}).url
    Run.objects.filter(outcome="").update(asked_at=timezone.now())

    no_sandbox()
    for address in (fork, f"{fork}bench/", "/lessons/two-loads/"):
        assert "The model is reading" in client.get(address).text
    assert "will be compared" in client.get(fork).text
    assert "Passed" in client.get(finished).text
    cockpit = client.get(stored).text
    assert "In brief: " in cockpit
    assert "Before it was rewritten" in cockpit


def test_broken_code_starts_no_trial_and_no_fork(client, student, provider):
    save_policy(student, code=BROKEN)
    assert AT_LINE_2 in client.post("/lab/trial/venue/", TRIAL).text
    page = client.post(f"{RECORDED}fork/4/", {"policy": "mine", "text:task": "MY EDIT"}).text
    assert AT_LINE_2 in page
    assert "MY EDIT" in page
    assert not Run.objects.exists()


@pytest.mark.parametrize(("code", "shown"), [(BRIEF, "In brief: "), (BROKEN, AT_LINE_2)])
def test_a_person_plays_on_the_walls_of_their_code(client, student, code, shown):
    save_policy(student, code=code)
    turn = client.post("/lab/play/venue/", {"arm": "mine", "seed": 3, "pages": 1}).url
    call = {"tool": "search_venues", "search_venues-city": "Molde", "search_venues-capacity": 9}
    assert shown in client.post(turn, call | {"revision": 0}, follow=True).text


def test_a_logs_savings_try_each_policy_and_name_a_broken_ones_line(client, student):
    save_policy(student, "broken", code=BROKEN)
    save_policy(student, "cuts", code=STARTER)
    address = client.post("/lab/import/", {"text": json.dumps(LOG)}).url
    page = client.get(f"{address}mark/")
    assert AT_LINE_2 in page.text
    assert page.context["savings"][-1][1].saved > 400
