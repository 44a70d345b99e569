from course.talk import polls
from course.talk.models import Vote


def counts(talk):
    found = polls.results(list(talk.row.rounds.all()))
    return [[share.count for share in line.shares] for line in found.lines]


def test_one_vote_each_in_each_of_two_rounds(room, talk):
    talk.drive("open", "guess")
    for who, choice in ((room.student, 1), (room.student, 0), (room.other, 0)):
        talk.vote(who, choice)
    talk.drive("close", "guess")
    talk.drive("open", "guess")
    talk.vote(room.student, 1)
    assert counts(talk) == [[2, 0], [0, 1]]


def test_answers_are_hidden_until_revealed_and_then_kept(room, talk):
    talk.drive("open", "guess")
    talk.vote(room.student, 0)
    talk.drive("close", "guess")
    unrevealed = (
        talk.seen_by(room.student, "polls/guess", "console"),
        talk.seen_by(room.student, "review"),
        talk.seen_by(room.instructor, "polls/guess", "screen"),
    )
    assert not any("poll-results" in page or "right" in page for page in unrevealed)
    talk.drive("reveal", "guess")
    talk.drive("end")
    (room.file.parent / "spoken.md").unlink()
    assert 'class="right"' in talk.seen_by(room.student, "review")


def test_a_closed_poll_a_wrong_option_and_a_flood_are_refused(room, talk):
    assert "not open" in talk.vote(room.student, 0).text
    talk.drive("open", "guess")
    assert "Choose an answer" in talk.vote(room.student, 7).text
    assert not Vote.objects.exists()
    assert [talk.vote(room.other, 0).status_code for _ in range(11)] == [302] * 10 + [429]


def hands(*numbers):
    return {f"hands.{key}": number for key, number in enumerate(numbers)}


def test_shows_of_hands_add_up_with_the_votes_and_can_be_corrected(room, talk):
    talk.drive("open", "guess")
    talk.vote(room.student, 0)
    talk.drive("hands", "guess", **hands(12, 5))
    talk.drive("hands", "guess", **hands(2, 0))
    assert counts(talk) == [[15], [5]]
    assert "whole number" in talk.drive("hands", "guess", **hands("many", 1)).text
    assert "at least one" in talk.drive("correct-hands", "guess", **hands("", "")).text
    talk.drive("correct-hands", "guess", **hands("", 3))
    assert counts(talk) == [[15], [3]]
    talk.drive("correct-hands", "guess", **hands(0, ""))
    assert counts(talk) == [[1], [3]]


def test_only_an_empty_round_can_be_removed(room, talk):
    talk.drive("open", "guess")
    talk.vote(room.student, 0)
    assert "no votes" in talk.drive("remove-round", "guess").text
    talk.drive("reveal", "guess")
    talk.drive("open", "guess")
    talk.drive("remove-round", "guess")
    assert counts(talk) == [[1], [0]]
    assert "poll-results" in talk.seen_by(room.instructor, "polls/guess", "screen")


def test_a_sorted_wall_becomes_a_heat_map(room, talk):
    talk.drive("open", "sort-it")
    address = f"{talk.address}polls/sort-it/vote/"
    room.student.post(address, {"line.0": "needed", "line.1": "needed"})
    room.other.post(address, {"line.0": "needed", "line.1": "extraneous"})
    talk.drive("reveal", "sort-it")
    page = talk.seen_by(room.other, "polls/sort-it")
    assert [page.count(f'heat-{tenths}"') for tenths in (10, 5, None)] == [1, 1, 10]
