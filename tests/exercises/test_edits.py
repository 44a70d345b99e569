"""A released score never falls or doubles unseen, whatever is done to the lesson."""

import re

from course.exercises.gradebook import Gradebook
from tests.support.classes import arrange, hand_in, mark, status_of

EDITS = "/classes/a/edits/"


def edit(room, *changes):
    text = room.file.read_text()
    for old, new in changes:
        assert old in text
        text = text.replace(old, new)
    room.file.write_text(text)


def correct_the_key(room):
    edit(room, ("[x] The clutter", "[ ] The clutter"), ("[ ] The window", "[x] The window"))


def total(room):
    return Gradebook.of(room.cohort).rows[0][2]


def test_a_corrected_key_survives_a_mended_typo(room):
    hand_in(room.student, "pick", chosen="The window")
    arrange(room, "pick", release="yes")
    correct_the_key(room)
    assert total(room) == 2
    for typo in (("The clutter", "The clutters"), ("The window", "The windows")):
        edit(room, typo)
        assert total(room) == 2
    assert "Nothing is waiting" in room.instructor.get(EDITS).text


def test_an_edit_that_lowers_a_released_score_waits_for_an_instructor(room):
    hand_in(room.student, "pick", chosen="The clutter")
    arrange(room, "pick", release="yes")
    correct_the_key(room)
    assert "2 of 2 points" in room.student.get("/lessons/all/").text
    for page in ("", "gradebook/", "exercises/pick/"):
        assert EDITS in room.assistant.get(f"/classes/a/{page}").text
    shown = room.instructor.get(EDITS).text
    assert re.search(r"Pat Placeholder</td>\s*<td>2</td>\s*<td>\s*0", shown)

    confirm = {
        "exercise": "pick",
        "do": "confirm",
        "edit": re.search(r'"edit" value="(\w+)', shown)[1],
    }
    assert room.assistant.post(EDITS, confirm).status_code == 403
    room.instructor.post(EDITS, confirm | {"edit": "an-older-one"})
    assert total(room) == 2
    room.instructor.post(EDITS, confirm)
    assert total(room) == 0


def test_doubled_points_wait_too(room):
    hand_in(room.student, "pick", chosen="The clutter")
    arrange(room, "pick", release="yes")
    edit(room, ("points: 2", "points: 4"))
    assert total(room) == 2


def test_points_stay_when_an_exercise_gains_a_rubric_and_is_then_removed(room):
    whole = room.file.read_text()
    room.file.write_text(re.sub(r"    rubric:\n(      - .*\n)+", "", whole))
    work = hand_in(room.student, text="Before the rubric")
    room.file.write_text(whole)
    mark(room.assistant, work)
    arrange(room, release="yes")
    room.file.write_text("# Everything\nText.")
    assert total(room) == 6
    for fate, left in (("drop", 0), ("keep", 6)):
        room.instructor.post(EDITS, {"exercise": "explain", "do": fate})
        assert total(room) == left


def test_work_under_an_old_id_is_counted_once_and_can_be_moved(room):
    for who in (room.student, room.other):
        hand_in(who, "pick", chosen="The clutter")
    arrange(room, "pick", due_at="2990-01-01T12:00")
    edit(room, ("id: pick", "id: renamed"))
    hand_in(room.student, "renamed", chosen="The clutter")
    assert [row[2] for row in Gradebook.of(room.cohort).rows] == [2, 2]
    assert "stranded under the old id" in room.instructor.get("/classes/a/gradebook/").text

    room.instructor.post(EDITS, {"exercise": "pick", "do": "move", "target": "renamed"})
    book = Gradebook.of(room.cohort)
    assert ("pick" in book.prompts, [row[2] for row in book.rows]) == (False, [2, 2])
    moved = status_of(room.student, "renamed")
    assert ([version.version for version in moved.versions], moved.due_at.year) == ([2, 1], 2990)


def test_moving_does_not_count_an_answer_given_after_the_old_key_was_shown(room):
    hand_in(room.student, "pick", chosen="The window")
    arrange(room, "pick", release="yes")
    room.student.get("/lessons/all/")
    edit(room, ("id: pick", "id: renamed"))
    hand_in(room.student, "renamed", chosen="The clutter")
    room.instructor.post(EDITS, {"exercise": "pick", "do": "move", "target": "renamed"})
    assert total(room) == 0
