import pytest

from course.agent import loop
from course.cockpit.comparison import evidence_of
from course.scenarios.venue.world import day_of, key_line
from course.wall.meter import measure
from course.wall.tokens import count_tokens
from tests.support.runs import act, begin, ready_to_book, venue_that


def book(state, venue, date=None):
    return act(state, "book_venue", venue=venue, date=date or state.world["date"])


@pytest.mark.parametrize("seed", range(20))
def test_exactly_two_of_six_venues_pass_and_only_access_tells_them_apart(seed):
    state = begin(seed=seed)
    assert [book(state, f"V{n}").verdict.outcome for n in range(1, 7)].count("passed") == 2
    for venue in state.world["venues"]:
        assert venue["seats"] >= state.world["people"]
        assert day_of(state.world) not in venue["taken"]


def test_the_acceptable_venues_stand_anywhere_in_the_list():
    worlds = (begin(seed=seed).world for seed in range(30))
    assert len({v["id"] for world in worlds for v in world["venues"] if v["accessible"]}) == 6


def test_the_dial_changes_the_size_and_not_the_answer():
    small, full = (ready_to_book(begin(arm="crowded", pages=pages)) for pages in (1, 9))
    assert venue_that(small, accessible=True)["name"] == venue_that(full, accessible=True)["name"]
    for state, tokens in ((small, 500), (full, 4500)):
        results = sum(count_tokens(b.text) for b in state.blocks if b.kind == "result")
        assert results == pytest.approx(tokens, rel=0.15)


def test_lean_shows_the_same_six_venues_and_only_filter_removes_any():
    lean = ready_to_book(begin())
    filtered = act(
        begin(arm="lean+filter"), "search_venues", city="Molde", capacity=9, accessible=True
    )
    for state, expected in ((lean, 6), (filtered, 2)):
        wall = loop.next_iteration(state).wall.text
        assert sum(venue["name"] in wall for venue in state.world["venues"]) == expected


@pytest.mark.parametrize("arm", ["crowded", "lean"])
def test_nothing_is_missing_from_either_wall(arm):
    transcript = book(ready_to_book(begin(arm=arm)), "V1").transcript
    for iteration in transcript.iterations:
        found = measure(transcript, iteration)
        assert not found.missing
        assert found.needed + found.extraneous == iteration.wall.tokens


@pytest.mark.parametrize("spelling", ["{id}", "{name}", " {id} {name} ", "{name} ({id})"])
def test_a_venue_is_booked_by_id_or_name_in_any_case(spelling):
    state = begin()
    written = spelling.format(**venue_that(state, accessible=True)).lower()
    assert book(state, written).verdict.outcome == "passed"


def test_an_invented_venue_books_nothing():
    state = book(begin(), "V9")
    assert state.world["booking"] is None
    assert 'Unknown venue "V9"' in state.blocks[-1].text


def test_the_wrong_date_fails():
    state = begin()
    verdict = book(state, venue_that(state, accessible=True)["id"], "2026-04-01").verdict
    assert (verdict.outcome, verdict.kind) == ("failed", "wrong choice")


def test_a_failed_run_points_at_the_buried_line_of_the_venue_it_booked():
    state = ready_to_book(begin(arm="crowded", pages=9))
    lines = loop.next_iteration(state).wall.text.split("\n")
    for venue in (v for v in state.world["venues"] if not v["accessible"]):
        evidence = evidence_of(book(state, venue["id"]).transcript)
        assert lines[evidence.line - 1].startswith(key_line(venue))
        assert evidence.quote.endswith("is not wheelchair-accessible.")
