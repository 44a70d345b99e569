"""No response to a projector or a follower holds anything that is for staff only."""

from random import Random

from course.exercises.models import Submission
from course.talk.commands import ACTIONS
from tests.support.classes import hand_in
from tests.support.tasks import run_experiment

PARTS = ("overlay", "polls/guess", "polls/sort-it", "labs/pair")
ALWAYS_SECRET = ("FOR STAFF ONLY", "THE WORKED ANSWER", "HIDDEN", "UNCHOSEN", "NO CONSENT")
# A poll's key reaches a page only through these.
ANSWERS = {
    "guess": ('class="right"', "Right:"),
    "sort-it": ('<tr class="needed"', '<tr class="extraneous"', "heat-"),
}


def commands(question):
    sheets = Submission.objects.values_list("id", flat=True)
    on_polls = ("open", "close", "remove-round", "hands", "correct-hands")
    counts = {"hands.0": 3, "hands.0.needed": 3}
    return [
        *((do, poll, counts) for do in on_polls for poll in ANSWERS),
        *((do, "pair", {}) for do in ("run", "recording", "view", "stop", "reset")),
        *((do, "", {}) for do in ("move", "dark", "guests", "clock")),
        *(("cover", id, {"overlay": name}) for id in sheets for name in ("work", "task")),
        *(("cover", "", {"overlay": name}) for name in ("join", "questions", "cockpit")),
        *(("go", "", {"step": step}) for step in (3, 7)),
        ("experiment", "pair", {"way": "played"}),
        ("question", question.id, {"chosen": ""}),
    ]


def seen_by_the_room(room, talk, whole_pages):
    viewers = ((room.instructor, "screen"), (room.other, "follower"), (room.other, "console"))
    pages = [talk.seen_by(who, part, device) for who, device in viewers for part in PARTS]
    pages.append(talk.seen_by(room.other, "review"))
    if whole_pages:
        pages += [talk.seen_by(room.instructor, part) for part in ("screen", "preview")]
        pages.append(room.other.get(f"{talk.address}follow/", follow=True).text)
    return "".join(pages)


def test_no_state_of_a_talk_shows_the_room_a_secret(room, talk, provider):
    private = run_experiment(room.student, provider, seeds=1, question="NO CONSENT")
    hand_in(room.student, "sheet", task="NO CONSENT", evidence=private.id)
    allowed = hand_in(room.other, "sheet", task="WITH CONSENT")
    room.other.post(f"/submissions/{allowed.id}/consent/", {"allow": ""})
    asked = {
        text: talk.row.questions.create(author=room.student.user, text=text)
        for text in ("HIDDEN", "UNCHOSEN", "PICKED")
    }
    talk.drive("question", asked["HIDDEN"].id, chosen="")
    talk.drive("question", asked["HIDDEN"].id, hidden="", chosen="")
    walk = commands(asked["PICKED"])
    Random(0).shuffle(walk)
    walk += [("cover", "", {"overlay": "questions"}), ("open", "sort-it", {})]
    walk += [("reveal", "sort-it", {}), ("open", "guess", {}), ("end", "", {})]
    assert {do for do, _, _ in walk} == set(ACTIONS)

    everything = ""
    for number, (do, subject, fields) in enumerate(walk):
        answer = talk.drive(do, subject, **fields).text
        seen = answer + seen_by_the_room(room, talk, number % 8 == 0 or do == "end")
        secrets = [*ALWAYS_SECRET, talk.row.pairing]
        for poll, marks in ANSWERS.items():
            if not talk.row.rounds.filter(poll_id=poll, is_revealed=True).exists():
                secrets += marks
        assert [secret for secret in secrets if secret in seen] == [], (number, do)
        everything += seen

    # The same checks do find what the room is allowed to see, and what the staff see.
    assert all(text in everything for text in ("WITH CONSENT", "PICKED", *ANSWERS["sort-it"]))
    review = talk.seen_by(room.instructor, "review")
    assert all(text in review for text in ("HIDDEN", "UNCHOSEN", *ANSWERS["guess"]))
