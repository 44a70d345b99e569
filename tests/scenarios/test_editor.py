import pytest

from course.agent import loop
from course.agent.walkthrough import walk_through
from course.scenarios.editor.checker import names_to_mark
from course.scenarios.editor.world import paragraphs_of
from course.wall.meter import measure
from course.wall.policy import Policy
from course.wall.transcript import Reply
from tests.support.runs import act, begin


def briefed(arm="lean", **options):
    return loop.advance(begin("editor", arm, **options), Reply("Format the two names."))


def right_edits(state):
    marks = names_to_mark(state.world)
    return [{"element_id": p["id"], "text": name, "tag": "b", "color": "blue"} for p, name in marks]


def verdict_after(state, edits):
    for edit in edits:
        state = act(state, "surround_with_tag", **edit)
    return loop.advance(state, Reply("Done.")).verdict


def first_two_walls(arm, **options):
    transcript = walk_through(begin("editor", arm, **options).setup)
    return [measure(transcript, iteration) for iteration in transcript.iterations[:2]]


@pytest.mark.parametrize("seed", range(30))
def test_every_world_is_solvable_and_lean_finds_the_chapter(seed):
    state = briefed(seed=seed, stories=5)
    assert verdict_after(state, right_edits(state)).outcome == "passed"
    assert not any(wall.missing for wall in first_two_walls("lean", seed=seed, stories=5))


def test_on_frozen_plain_the_editor_lacks_ids_and_is_offered_none():
    planner, editor = first_two_walls("frozen-plain")
    assert not planner.missing
    assert ["element id" in missing.label for missing in editor.missing] == [True, True]
    request = loop.prepare(briefed("frozen-plain", model="embedded"))
    assert "surround_with_tag" in str(request.parameters)
    assert "-p1" not in str(request)


def test_on_frozen_enhanced_the_planner_pays_for_ids_and_on_lean_it_does_not():
    plain, enhanced, lean = map(first_two_walls, ("frozen-plain", "frozen-enhanced", "lean"))
    assert not enhanced[1].missing
    assert enhanced[0].extraneous > 1.5 * plain[0].extraneous
    assert lean[0].extraneous < 10


def test_the_planners_words_are_the_editors_brief():
    iteration = loop.next_iteration(briefed())
    assert iteration.agent == "editor"
    assert "Brief from the planner: Format the two names." in iteration.wall.text
    assert "You plan edits" not in iteration.wall.text


def test_the_checker_rejects_each_kind_of_wrong_edit():
    state = briefed()
    first, second = right_edits(state)
    elsewhere = next(
        p for p in paragraphs_of(state.world).values() if state.world["target"] not in p["id"]
    )
    stray = first | {"element_id": elsewhere["id"], "text": elsewhere["text"][:3]}
    for edits, complaint in [
        ([], "was not changed"),
        ([first], "is not bold and blue"),
        ([first, second | {"color": "red"}], "is not bold and blue"),
        ([first, second | {"tag": "i"}], "is not bold and blue"),
        ([first, second | {"text": second["text"][:2]}], "is not bold and blue"),
        ([first, second, stray], "should not have changed"),
    ]:
        verdict = verdict_after(state, edits)
        assert verdict.outcome == "failed"
        assert complaint in verdict.reason


def test_bold_and_blue_may_be_two_edits():
    state = briefed()
    halves = ({"color": "none"}, {"tag": "span"})
    assert (
        verdict_after(state, [e | h for e in right_edits(state) for h in halves]).outcome
        == "passed"
    )


def test_each_summary_is_made_once_and_counts_toward_the_run():
    state = begin("editor", Policy(documents=1, other_documents="summary"), stories=3)
    *_, state = loop.run(state, lambda request: Reply("In short.", cost=1))
    iterations = state.transcript.iterations
    assert [it.agent for it in iterations] == ["summariser", "summariser", "planner", "editor"]
    assert iterations[-1].wall.text.count("in summary: In short.") == 2
    assert state.transcript.cost == 4
