from html import unescape

import pytest
from django.http import Http404
from django.test import Client

from course.classroom import quota
from course.classroom.enrolment import joined
from course.exercises.kinds.worksheet import Answers
from course.exercises.models import Draft
from course.experiments.models import SavedTask
from course.experiments.worksheet import starter_for
from course.lab.models import Trial
from course.lab.views.scenario_choice import scenario_or_404
from course.scenarios.tasks import file, tool
from course.scenarios.tasks.examples import examples
from course.scenarios.tasks.scenario import scenario_of
from tests.support.classes import person
from tests.support.talks import LESSON
from tests.support.tasks import FILLED, press, start_task

SHEET = {
    "task": "Find what broke the build",
    "intrinsic": ["Read the results", "Order the commits"],
    "extraneous": ["Coverage reports"],
    "heaviest": "1",
    "tool": "A bisector",
    "call": "bisect_commits(log)",
}


@pytest.fixture
def pat(room):
    (room.file.parent / "spoken.md").write_text(LESSON)
    return room.student


def press_test_this(who, **changes):
    page = {"author": who.user.id, "writer": "sheet"}
    return who.post("/exercises/sheet/test/", page | SHEET | changes)


def now():
    return SavedTask.objects.get().answers


def page_of(who, saved, part=""):
    return unescape(who.get(saved.get_absolute_url() + part).text)


def test_test_this_saves_unsent_words_and_fills_the_editor(pat):
    assert press_test_this(pat).url == SavedTask.objects.get().get_absolute_url()
    assert Draft.objects.get(exercise_id="sheet").answers["task"] == SHEET["task"]
    answers = now()
    assert (answers.question, answers.needed_items) == (SHEET["task"], SHEET["intrinsic"])
    assert answers.extraneous_items == SHEET["extraneous"]
    assert tool.signature_of(answers.task.tool) == tool.Signature("bisect_commits", "A bisector")
    assert "Give at least one line" in page_of(pat, SavedTask.objects.get())


def test_pressing_it_again_adds_new_items_and_replaces_nothing_typed(pat):
    press_test_this(pat)
    rows = {"needed_items": SHEET["intrinsic"], "needed_material": ["c40: fine", ""]}
    press(pat, SavedTask.objects.get(), revision=2, **rows)
    press_test_this(pat, task="Reworded", intrinsic=["Blame someone"])
    assert now().columns[0].rows == [("Read the results", "c40: fine"), ("Blame someone", "")]
    assert (now().question, now().tool) == (FILLED["question"], FILLED["tool"])


@pytest.mark.parametrize("words", ['say """hi\\', "answer(x)", "any(x)\n\0 if", "ключ", ""])
def test_the_starter_runs_whatever_the_worksheet_says(words):
    code = starter_for(Answers(heaviest=f"total {words}", tool=words, call=words))
    assert tool.result_of(code, ["The total is 3.", "Other"]) == "The total is 3."


def test_a_documents_marked_lines_are_needed_and_the_rest_extraneous(pat):
    document = {"document": " one \r\n\r\ntwo\r\nthree\r\none", "marked": ["two", "gone"]}
    press(pat, start_task(pat), needed="", extraneous="", **document)
    assert (now().task.needed, now().task.extraneous) == (("two",), ("one", "three"))


@pytest.mark.parametrize(
    ("changes", "said"),
    [
        ({}, "nothing in it looks unfair"),
        ({"question": "Was it c42?"}, "The answer is in the question"),
        ({"needed": "c42 broke it"}, "the only option that the lean wall mentions"),
        ({"extraneous": "Rain."}, "hardly differ in size"),
        ({"answer": "c99"}, "is not one of the options"),
        ({"with_tool": "on", "tool": "def f(material):\n    return 1 / 0"}, "The tool, line 2"),
        ({"with_tool": "on", "with_control": "on", "seeds": 8}, "40 runs will read about"),
    ],
)
def test_the_preview_draws_both_walls_and_says_what_is_wrong(pat, provider, changes, said):
    press(pat, saved := start_task(pat), "draft/", **changes)
    page = page_of(pat, saved, "preview/")
    assert said in page
    assert page.count('<svg class="wall"') == 2
    assert provider.received == []


@pytest.mark.parametrize(
    "changes",
    [
        {"estimated": 10},
        {"seeds": "41"},
        {"answer": ""},
        {"with_tool": "on", "tool": "def f(material):\n    return open('x')"},
    ],
)
def test_a_run_that_is_refused_still_saves(pat, provider, changes):
    fields = {"run": "", "estimated": 10**6, "title": "Kept"} | changes
    assert "Not run." in pat.get(press(pat, start_task(pat), **fields).url).text
    assert (now().title, Trial.objects.count()) == ("Kept", 0)


def test_two_tabs_keep_both_versions_until_one_is_chosen(pat):
    saved = start_task(pat)
    press(pat, saved, "draft/", title="First")
    late = press(pat, saved, "draft/", title="Second", writer="other")
    assert (late.status_code, now().title) == (409, "First")
    assert "title: Second" in late.json()["rivals"]
    pat.post(f"{saved.get_absolute_url()}settle/", {"keep": "other"})
    assert now().title == "Second"


def test_words_sent_while_signed_out_come_back_after_signing_in(pat):
    saved, browser = start_task(pat), Client()
    browser.user = pat.user
    assert press(browser, saved, "draft/").status_code == 401
    assert press(browser, saved, title="Held").url.startswith("/accounts/login/")
    browser.force_login(pat.user)
    assert 'value="Held"' in page_of(browser, saved)


def test_words_that_cannot_be_saved_are_handed_back(pat, settings):
    saved, settings.QUOTA_MB = start_task(pat), 0
    assert quota.used_by(pat.user) > 0
    assert all(words in press(pat, saved).text for words in ("Not saved.", "NOISE 8"))
    pat.post(f"{saved.get_absolute_url()}delete/")
    assert all(words in press(pat, saved).text for words in ("been deleted", "NOISE 8"))
    assert not Draft.objects.exists()


@pytest.mark.parametrize("name", examples())
def test_an_example_survives_the_editor_a_download_and_an_upload(pat, room, name):
    saved = start_task(pat, example=name)
    assert start_task(pat, example=name) == saved
    text = pat.get(f"{saved.get_absolute_url()}task.yaml").text
    assert file.parse(text).task == examples()[name]
    assert start_task(room.other, upload="", text=text).answers.task == examples()[name]


def test_an_unreadable_file_names_its_line_and_keeps_its_text(pat):
    page = pat.post("/tasks/new/", {"upload": "", "text": "task: Which?\nneded: [a]"}).text
    assert all(words in page for words in ("Line 2:", "neded: [a]"))


def test_the_lab_finds_a_task_for_its_owner_alone(pat, room):
    press(pat, saved := start_task(pat))
    for page in ("walls", "trial", "play"):
        assert FILLED["title"] in pat.get(f"/lab/{page}/{saved.name}/").text
        assert "Notice on a lease" in pat.get(f"/lab/{page}/lease-notice/").text
        assert room.instructor.get(f"/lab/{page}/{saved.name}/").status_code == 404
    assert saved.name in pat.get("/lab/").text
    assert saved.name not in room.instructor.get("/lab/").text
    pat.post(f"/lab/play/{saved.name}/", {"arm": "lean", "seed": 1})
    assert not Trial.objects.get().is_visible_to(room.instructor.user)


def test_the_lab_finds_a_lessons_task_file_by_its_name_and_never_by_its_path(pat, room):
    room.file.with_name("lease.yaml").write_text(examples()["lease-notice"].to_yaml())
    lesson = "# Lease\n/// lab | Run\n    id: lease\n    scenario: lease.yaml\n///\n"
    room.file.with_name("lease.md").write_text(lesson)
    name = scenario_of(examples()["lease-notice"]).name
    page = pat.get(f"/lab/play/{name}/")
    assert "Notice on a lease" in page.text
    with pytest.raises(Http404):
        scenario_or_404(str(room.file.with_name("lease.yaml")), page.wsgi_request)


def test_a_task_joins_a_class_is_downloaded_and_is_erased(room):
    alone = person("alone")
    press(alone, start_task(alone))
    assert alone.get("/my-work.json").json()["tasks"][0]["task"]["answer"] == "c42"
    assert "answer: c42" in alone.get("/my-work.txt").text
    place = room.cohort.members.create(user=alone.user)
    joined.send(None, user=alone.user, cohort=room.cohort)
    assert SavedTask.objects.get().draft.cohort == room.cohort
    alone.user.memberships.create(cohort=room.stranger.place.cohort)  # So the account stays.
    room.instructor.post(f"/classes/a/people/{place.id}/erase/")
    assert not SavedTask.objects.exists()
