"""Building a policy, forking, playing, sorting and importing, through their pages."""

import json

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from course.cockpit.models import StoredTranscript
from course.exercises.models import Draft
from course.lab.models import Run, SavedPolicy
from tests.support.runs import venue_that, work_off_the_queue

BUILDER = "/lab/walls/venue/"
RULES = {
    "name": "mine",
    "text": "by-tools",
    "results": "brief",
    "other_documents": "omit",
    "pin": "instruction, user",
    "formulation": "browse",
    "seed": 1,
    "pages": 3,
}
RECORDED = "/transcripts/venue-crowded-1000/"
LOG = [
    {"role": "user", "content": "<script>Weather?</script>"},
    {
        "role": "assistant",
        "tool_calls": [{"id": "c", "function": {"name": "sky", "arguments": ""}}],
    },
    {"role": "tool", "tool_call_id": "c", "content": "rain " * 500},
    {"role": "assistant", "content": "Hmm."},
    {"role": "user", "content": "Well?"},
    {"role": "assistant", "content": "Wet."},
]

pytestmark = pytest.mark.usefixtures("student")


def test_a_preview_follows_the_policy_and_calls_no_model(client, provider):
    def measure(**changes):
        return client.get(BUILDER, RULES | changes).context["preview"].instruments.measure

    assert measure().tokens < measure(results="plain").tokens / 2
    assert (len(measure().missing), len(measure(mask_after=1).missing)) == (0, 8)
    assert not provider.received


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"never": "user"}, "is also pinned"),
        ({"budget": 5}, "pinned blocks alone"),
        ({"keep_last": -1}, "Keep the last:"),
    ],
)
def test_an_invalid_policy_is_explained_and_not_saved(client, change, message):
    assert message in client.get(BUILDER, RULES | change).text
    if "budget" not in change:
        client.post(BUILDER, RULES | change | {"do": "save"})
        assert not SavedPolicy.objects.exists()


def test_a_saved_policy_runs_and_is_offered_in_the_lesson(client, provider):
    client.post(BUILDER, RULES | {"do": "run"})
    work_off_the_queue()
    assert [(r.arm, r.outcome) for r in Run.objects.all()] == [
        ("mine", "passed"),
        ("crowded", "failed"),
    ]
    assert 'value="mine+filter"' in client.get("/lessons/two-loads/").text


def test_a_lesson_can_name_its_own_policies_and_settings(client, provider, course_folder):
    (course_folder / "a.md").write_text(
        "# A\n/// lab\n    id: own\n    scenario: venue\n    arms: [tight]\n    seed: 8\n"
        "    dials: {pages: 5}\n    policies:\n      tight: {budget: 700}\n///\n"
    )
    form = client.get("/lessons/a/").context["form"]
    client.post("/labs/own/start/", {field.name: field.initial or "" for field in form})
    setup = Run.objects.get().setup
    assert (setup.arm.policy.budget, setup.seed, setup.dials) == (700, 8, {"pages": 5})


def test_a_fork_of_a_recording_runs_on_beside_it(client, provider):
    assert "Result of search_venues" in client.get(f"{RECORDED}fork/4/").text
    address = client.post(f"{RECORDED}fork/4/", {"policy": "lean", "do:task": "repeat"}).url
    work_off_the_queue()
    (request,) = provider.received
    assert "Two speakers" in request["messages"][-1]["content"]
    page = client.get(address).text
    assert "The original" in page
    assert "The fork, from iteration 4" in page
    assert Run.objects.get().outcome == "passed"


def test_a_recorded_thought_cannot_be_forked(client):
    assert client.get("/transcripts/thought-1/").status_code == 200
    assert client.get("/transcripts/thought-1/fork/1/").status_code == 404


def test_a_fork_beyond_the_end_is_explained(client):
    assert "iterations 1 to 4, not 9" in client.get(f"{RECORDED}fork/9/", follow=True).text


def test_a_person_plays_with_no_model_and_the_same_checker(client):
    turn = client.post("/lab/play/venue/", {"arm": "crowded", "seed": 3, "pages": 2}).url
    state = Run.objects.get().state

    def decide(revision, tool, **values):
        client.get(turn)
        named = {f"{tool}-{name}": value for name, value in values.items()}
        return client.post(turn, {"revision": revision, "tool": tool, **named}, follow=True)

    assert "whole number" in decide(0, "search_venues", city="Molde", capacity="x").text
    for _ in range(2):
        decide(0, "search_venues", city="Molde", capacity=10)
    decide(1, "get_availability")
    decide(2, "get_pricing")
    venue = venue_that(state, accessible=False)["name"]
    page = decide(3, "book_venue", venue=venue, date=state.world["date"]).text
    assert "Failed: wrong choice" in page
    assert "Played by a person" in page
    assert "seconds over 4 iterations" in page


def test_a_person_types_a_schedule_a_line_at_a_time(client):
    turn = client.post("/lab/play/exams/", {"arm": "lean", "seed": 1, "exams": 4}).url
    client.post(turn, {"revision": 0, "tool": "get_enrollments"})
    post = {"revision": 1, "tool": "post_schedule"}
    assert (
        "Line 1 should be" in client.post(turn, post | {"post_schedule-schedule": "finance"}).text
    )
    page = client.post(
        turn, post | {"post_schedule-schedule": "finance, Fri, 9:00, A"}, follow=True
    )
    assert "finance is on Fri, when Berg is away" in page.text
    assert 'class="timetable"' in page.text


def test_sorting_shows_the_truth_afterwards_and_can_add_to_the_worksheet(client, student):
    Draft.objects.create(
        owner=student, exercise_id="two-loads-worksheet", answers={"intrinsic": ["mine"]}
    )
    before = client.get(f"{RECORDED}sort/")
    asked = [part for part, _ in before.context["parts"] if part.asked]
    assert "asked needed" not in before.text
    all_needed = {f"part-{part.number}": "needed" for part in asked}
    assert "5 of 12 match" in client.post(f"{RECORDED}sort/", all_needed).text
    client.post(f"{RECORDED}sort/", all_needed | {"send": ""})
    assert Draft.objects.get().answers["intrinsic"] == ["mine", *(p.text[:200] for p in asked)]


def test_an_import_is_private_even_from_the_instructor(client, instructor):
    upload = SimpleUploadedFile("mine.json", json.dumps(LOG).encode())
    address = client.post("/lab/import/", {"file": upload}).url
    assert "&lt;script&gt;Weather?" in client.get(address).text
    assert client.get(f"{address}export/chat.json").json()["messages"][0] == LOG[0]
    client.force_login(instructor)
    for page in ("", "mark/", "sort/", "fork/1/", "export/chat.json"):
        assert client.get(address + page).status_code == 404


def test_marks_give_a_meter_and_show_what_a_policy_would_lose(client):
    address = client.post("/lab/import/", {"text": json.dumps(LOG)}).url
    page = client.post(f"{address}mark/?iteration=3", {"needed": ["result-3"]}, follow=True)
    _, masking, _ = page.context["savings"][0]
    assert (masking.missing, masking.saved > 490) == (1, True)
    assert client.get(f"{address}?iteration=3").context["instruments"].measure.needed == 501


def test_a_bad_paste_is_kept_and_a_huge_one_is_refused_unread(client):
    page = client.post("/lab/import/", {"text": '[{"role": oops}]'})
    assert "Line 1, column 11" in page.text
    assert "oops" in page.text
    huge = client.post("/lab/import/", {}, CONTENT_LENGTH="60000000")
    assert (huge.status_code, "50 MB" in huge.text) == (413, True)
    assert not StoredTranscript.objects.exists()
