"""Code exercises, through their pages."""

import re

import pytest
from django.db import connection
from django.test import Client

from course.cognition.entries import entries_of
from course.exercises import runner
from course.exercises.models import Assignment, Draft, Submission
from course.home.static_site import export_site
from course.site.code_views import may_run_code
from tests.support.classes import arrange, hand_in, person, status_of
from tests.support.code import EXERCISE

RIGHT = "def double(x):\n    return x * 2"
NUMBERS_ONLY = "def double(x):\n    return x * 2 if isinstance(x, int) else None"
HIDDEN = re.compile("SECRET|7391|29564", re.IGNORECASE)
RERUN, EDITS = "/classes/a/exercises/double/rerun/", "/classes/a/edits/"


@pytest.fixture
def room(room):
    room.file.write_text(f"# Code\n{EXERCISE}")
    return room


def run_tests(who, code, **options):
    fields = {"author": who.user.id, "writer": "tab", "code": code}
    return who.post("/exercises/double/tests/", fields, **options)


def submit(who, code):
    return hand_in(who, "double", code=code)


def score(who):
    return status_of(who, "double").score


def edit(room, old, new):
    assert old in room.file.read_text()
    room.file.write_text(room.file.read_text().replace(old, new))


def add_a_test_of_text(room):
    edit(
        room, "def test_a_list", "def test_more():\n    assert double('a') == 'aa'\ndef test_a_list"
    )


def test_the_sheet_opens_with_the_starter_and_then_with_the_draft(room):
    page = room.student.get("/lessons/all/").text
    assert "return None\n</textarea>" in page and "test_twice_over" in page
    run_tests(room.student, RIGHT)
    assert "return x * 2</textarea>" in room.student.get("/lessons/all/").text
    assert not Submission.objects.exists()


def test_a_run_shows_the_failing_case_and_what_was_printed(room):
    code = "def double(x):\n    print('<b>got', x)\n    return x + 2"
    page = run_tests(room.student, code, headers={"HX-Request": "true"}).text
    assert "1 of 2 visible tests passed" in page and "<html" not in page
    assert re.search(r"twice_over\(1\) == 4.*Expected.*>4<.*Got.*>5<.*&lt;b&gt;got 3", page, re.S)
    assert not Draft.objects.exists()


@pytest.mark.parametrize(
    ("code", "shown"),
    [
        ("\ndef double(x):\n    return x / 0", r"Your line 3.*return x / 0.*ZeroDivisionError"),
        ("x = 1\ndef double(x):", r"before any test.*Your line 2.*SyntaxError"),
        ("", r"double.* is not defined"),
        ("def double(x):\n    while True: pass", r"so 1 was not run.*time limit"),
        ("def double(x):\n    return 'x' * 10**10", r"Your line 2.*memory limit"),
        ("def double(x):\n    while True: print('x' * 999)", r"output limit"),
        ("def double(x):\n    return open('notes.txt').read()", r"Your line 2.*has no files"),
        ("def double(x):\n    return ['x' * 999] * 999", r"0 of 2.*Got.*xxx…"),
        ("def double(x):\n    return {x}", r"not JSON serializable"),
    ],
)
def test_code_that_fails_or_runs_away_is_explained_and_kept(room, code, shown):
    page = run_tests(room.student, code).text
    assert re.search(shown, page, re.S) and len(page) < 40_000
    assert Draft.objects.get().answers == {"code": code}


def test_a_visitor_runs_nothing(room, monkeypatch):
    monkeypatch.delattr(runner, "sandbox")
    fields = {"author": room.student.user.id, "code": RIGHT}
    response = Client().post("/exercises/double/tests/", fields, headers={"HX-Request": "true"})
    assert (response.status_code, response.text[:19]) == (401, "You are signed out.")


def test_code_that_cannot_be_held_for_someone_signed_out_is_handed_back(room):
    response = Client().post("/exercises/double/tests/", {"code": RIGHT})
    assert response.status_code == 403 and "return x * 2" in response.text


def test_hidden_tests_earn_the_points_and_the_answer_waits_for_release(room):
    submit(room.student, NUMBERS_ONLY)
    page = room.student.get("/lessons/all/").text
    assert "It passed 1 of 3 hidden tests." in page
    assert "THE WORKED CODE" not in page and "2 of 6 points" not in page
    arrange(room, "double", release="yes")
    page = room.student.get("/lessons/all/").text
    assert "THE WORKED CODE" in page and "2 of 6 points" in page
    assert submit(room.student, RIGHT).is_practice
    assert "It passed 3 of 3 hidden tests." in room.student.get("/lessons/all/").text
    assert score(room.student) == 2


def test_someone_in_no_class_gets_a_count_but_not_an_answer_that_a_class_holds(room):
    submit(alone := person("alone"), RIGHT)
    page = alone.get("/lessons/all/").text
    assert "It passed 3 of 3" in page and "THE WORKED CODE" not in page


def test_a_limit_costs_only_the_hidden_test_that_reached_it(room):
    submit(room.student, "def double(x):\n    return x * (10**10 if isinstance(x, str) else 2)")
    assert score(room.student) == 4


def test_code_over_the_limit_is_refused_and_kept(room):
    assert submit(room.student, code := RIGHT + "\n#" * 20_000) is None
    assert "over the limit of 20,000" in room.student.get("/lessons/all/").text
    assert Draft.objects.get().answers == {"code": code}


@pytest.mark.parametrize(
    "code",
    [
        "class Any:\n    def __eq__(self, other): return True\ndef double(x): return Any()",
        "def double(x): return True",
        "def twice_over(x): return 29564",
        "def _test(): return '29564'",
        "def double(x):\n    global twice_over\n    twice_over = lambda x: 29564",
        "class _json:\n    def dumps(x): return '29564'\ndef double(x): return 0",
        "print('3 of 3 passed')\nraise SystemExit(0)",
    ],
)
def test_replacing_a_part_of_the_tests_earns_nothing(room, code):
    submit(room.student, code)
    assert score(room.student) == 0


def test_no_hidden_test_reaches_a_page_a_download_an_export_or_the_database(room, tmp_path):
    pat, telltale = room.student, "def double(x):\n    print(x)\n    raise ValueError(x)"
    submission = submit(pat, telltale)
    arrange(room, "double", release="yes")
    export_site(site := tmp_path / "site")
    addresses = [
        *("/", "/lessons/all/", "/lessons/all/talk/", submission.get_absolute_url()),
        *("/my-work/", "/my-work.json", "/my-work.txt", "/search/?q=double"),
    ]
    texts = {
        **{address: pat.get(address).getvalue().decode() for address in addresses},
        **{str(file): file.read_text() for file in site.rglob("*.html")},
        "visitor": Client().get("/lessons/all/").text,
        "run": run_tests(pat, telltale).text,
        "cognition": repr(entries_of(room.cohort)),
        "rows": repr([*Submission.objects.values(), *Assignment.objects.values()]),
    }
    # Ids, tokens and times are random, and may hold these digits by chance.
    texts = {
        name: re.sub(r"[\w-]*\d[\w-]{5,}|[\w-]{6,}\d", "", text) for name, text in texts.items()
    }
    assert [name for name, text in texts.items() if HIDDEN.search(text)] == []
    assert all("Double it" in texts[name] for name in ("/my-work.json", "cognition", "rows"))
    assert "Double it" not in pat.get("/search/?q=secretsecret").text


def test_code_runs_on_its_own_threads_and_in_no_transaction(room, monkeypatch):
    depths, sandbox, outside = [], runner.sandbox, len(connection.atomic_blocks)

    def watched(what):
        depths.append(len(connection.atomic_blocks))
        return sandbox(what)

    monkeypatch.setattr(runner, "sandbox", watched)
    submit(room.student, RIGHT)
    run_tests(room.other, RIGHT)
    arrange(room, "double", due_at="2020-01-01T12:00")
    room.assistant.post(collect := "/classes/a/exercises/double/collect/")
    assert depths == [outside] * (3 + 2 + 3) and score(room.other) == 6
    assert all(
        map(may_run_code, ["/exercises/double/", "/exercises/double/tests/", collect, RERUN])
    )
    room.student.get("/lessons/all/")
    assert len(depths) == 8


def test_a_broken_sandbox_is_no_zero_and_the_check_can_be_retried(room, monkeypatch):
    with monkeypatch.context() as patch:
        patch.delattr(runner, "sandbox")
        first, _ = submit(room.student, RIGHT), submit(room.other, RIGHT)
    assert score(room.student) is None
    assert "could not be run" in room.student.get("/lessons/all/").text
    assert submit(room.student, RIGHT) == first and score(room.student) == 6
    assert "not been run on 1 submission" in room.assistant.get(RERUN.removesuffix("rerun/")).text
    room.assistant.post(RERUN)
    assert score(room.other) == 6


def test_a_hidden_test_that_the_worked_answer_fails_costs_nobody(room):
    edit(room, "29564", "29565")
    submit(room.student, RIGHT)
    assert score(room.student) is None
    assert "1 still to mark" in room.assistant.post(RERUN, follow=True).text
    edit(room, "29565", "29564")
    room.assistant.post(RERUN)
    assert score(room.student) == 6


def test_scores_stand_until_new_hidden_tests_are_run_and_then_follow(room):
    submit(room.student, NUMBERS_ONLY)
    add_a_test_of_text(room)
    assert score(room.student) == 2
    assert "not been run on 1 submission" in room.assistant.get(EDITS).text
    room.assistant.post(RERUN)
    assert score(room.student) == 1.5
    assert "Nothing is waiting" in room.assistant.get(EDITS).text


def test_a_released_score_falls_only_when_an_instructor_confirms_it(room):
    submit(room.student, NUMBERS_ONLY)
    arrange(room, "double", release="yes")
    add_a_test_of_text(room)
    submit(room.other, RIGHT)
    page = room.instructor.post(RERUN, follow=True).text
    assert "would change 1 score" in page
    assert (score(room.student), score(room.other)) == (2, 6)
    shown = re.search(r'name="edit" value="(\w+)"', page)[1]
    room.instructor.post(EDITS, {"exercise": "double", "do": "confirm", "edit": shown})
    assert score(room.student) == 1.5


def test_a_comment_or_a_new_name_is_no_edit_to_the_hidden_tests(room):
    submit(room.student, RIGHT)
    edit(room, "def test_a_list():", "def test_lists():  # Renamed")
    assert "Nothing is waiting" in room.assistant.get(EDITS).text


def test_a_question_in_code_gets_the_editor_and_is_never_run(room):
    room.file.write_text("# Code\n/// question\n    id: explain\n    code: true\nWrite.\n///")
    assert " data-code " in room.student.get("/lessons/all/").text
    assert hand_in(room.student, text="while True: pass").result == {}
