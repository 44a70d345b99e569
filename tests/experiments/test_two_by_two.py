import pytest

from course.agent.tally import Row, tally
from course.cockpit.models import StoredTranscript
from course.cognition.entries import entries_of
from course.exercises.models import Draft
from course.experiments.findings import control_sentence, findings_of, next_steps
from course.experiments.two_by_two import TwoByTwo
from course.lab.models import Trial
from tests.support.classes import hand_in
from tests.support.talks import LESSON
from tests.support.tasks import run_experiment, start_task

OUTCOMES = {"1": "passed", "0": "failed", "!": "error"}


def rows(**arms):
    return [
        Row(arm.replace("_", "+"), seed, None, OUTCOMES[mark], "", 1, 1, 0, 0)
        for arm, marks in arms.items()
        for seed, mark in enumerate(marks)
    ]


def test_one_button_draws_the_two_by_two_with_its_control(room, provider):
    trial = run_experiment(room.student, provider, with_tool="on", with_control="on")
    passed = {name: cell.arm.passed for name, cell in TwoByTwo(trial).cells.items()}
    assert passed == {"crowded": 0, "lean": 6, "crowded+tool": 0, "lean+tool": 6, "empty": 0}
    page = room.student.get(trial.get_absolute_url()).text
    said = ("did better on the lean wall", "p = 0.031", "No difference showed", "chance&nbsp;33%")
    assert [words for words in said if words not in page] == []
    assert "edited since" not in page


def test_a_result_is_private_until_handed_in_and_keeps_its_task(room, provider):
    (room.file.parent / "spoken.md").write_text(LESSON)
    pat, saved = room.student, start_task(room.student)
    trial = run_experiment(pat, provider, saved, seeds=1)
    unsent = run_experiment(pat, provider, saved, seeds=1, question="Which broke it, PRIVATELY?")

    def open_to_staff(trial):
        pages = (trial.get_absolute_url(), trial.runs.first().stored.get_absolute_url())
        return [room.assistant.get(page).status_code for page in pages]

    pat.post(f"{trial.get_absolute_url()}attach/")
    evidence = Draft.objects.get(exercise_id="sheet").answers["evidence"]
    assert (evidence, open_to_staff(trial)) == (str(trial.id), [404, 404])
    assert [entry for entry in entries_of(room.cohort) if entry.kind == "run"] == []
    submission = hand_in(pat, "sheet", task="Mine", evidence=evidence, revision=1)
    assert (open_to_staff(trial), open_to_staff(unsent)) == ([200, 200], [404, 404])
    assert len([e for e in entries_of(room.cohort) if e.kind == "run"]) == trial.runs.count()

    grading = f"/classes/a/grade/{submission.id}/"
    page = room.assistant.get(grading).text
    assert all(words in page for words in ("edited since", "first broke the build", "Lean wall"))
    assert "PRIVATELY" not in page
    pat.post(f"{saved.get_absolute_url()}delete/")
    assert (list(Trial.objects.all()), StoredTranscript.objects.count()) == ([trial], 2)
    assert "NOISE 8" in room.assistant.get(grading).text


@pytest.mark.parametrize(
    ("crowded", "lean", "headline", "p"),
    [
        ("00000011", "11111111", "The model did better on the lean wall.", 2 / 64),
        ("11111111", "00000000", "The model did better on the crowded wall.", 2 / 256),
        ("00000111", "11111111", "No clear difference.", 2 / 32),
        ("11110000", "11110000", "No difference showed.", 1),
        ("00000!!!", "11111111", "Too few seeds to tell.", 2 / 32),
    ],
)
def test_a_dial_claims_only_what_its_seeds_support(crowded, lean, headline, p):
    (wall,) = findings_of(rows(crowded=crowded, lean=lean))
    assert (wall.headline, wall.p_value) == (headline, p)


def test_a_seed_counts_once_although_it_has_two_runs_a_side():
    half, full = "00001111", "11111111"
    wall, tool = findings_of(rows(crowded=half, lean=full, crowded_tool=half, lean_tool=full))
    assert (wall.passes, wall.p_value, wall.is_clear) == ((16, 8), 2 / 16, False)
    assert (tool.passes, tool.wins) == ((12, 12), 0)


@pytest.mark.parametrize(
    ("crowded", "lean", "advice"),
    [
        ("11111111", "11111111", "easy for this model"),
        ("10000000", "01000000", "No cell clearly beat guessing"),
        ("00001111", "11111111", "One side leads"),
    ],
)
def test_no_difference_says_what_to_try(crowded, lean, advice):
    found = rows(crowded=crowded, lean=lean)
    assert advice in next_steps(findings_of(found), tally(found, lambda _: 0.25).arms, None)[0]


@pytest.mark.parametrize(
    ("marks", "said"), [("11111110", "without reading"), ("1100", "not clearly")]
)
def test_the_control_is_read_against_chance(marks, said):
    assert said in control_sentence(tally(rows(empty=marks), lambda _: 0.25).arms[0])
