"""Opening a poll, voting in it and counting it.

A poll is a list of lines. A choice has one answer for each line, and a sort has two. Every answer
has a key, and a vote or a show of hands is counted by those keys.
"""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from django.db import transaction

from course.classroom.models import User
from course.exercises.kinds.sort import wall_to_sort
from course.lib.errors import BadInputError
from course.live.topics import publish
from course.markup.lesson import Poll
from course.talk import rate_limit
from course.talk.forms import BallotForm, CommandForm, HandsForm
from course.talk.models import Round, Talk, Vote
from course.wall.parts import ASKED
from course.wall.wire import Json

ROUNDS_SHOWN = 2


def as_asked(poll: Poll) -> Json:
    """`truth` must never reach a follower before the reveal."""
    lines = [{"text": c.text, "truth": "right" if c.is_right else ""} for c in poll.choices]
    if poll.task:
        lines = [{"text": p.text, "truth": p.load} for p in wall_to_sort(poll) if p.asked]
    return {"title": poll.title, "is_sort": poll.task is not None, "lines": lines}


def open_round(talk: Talk, poll: Poll, command: CommandForm) -> None:
    if not talk.rounds.filter(poll_id=poll.id, is_open=True).exists():
        talk.rounds.create(poll_id=poll.id, asked=as_asked(poll))


def close(talk: Talk, poll: Poll, command: CommandForm) -> None:
    talk.rounds.filter(poll_id=poll.id).update(is_open=False)


def reveal(talk: Talk, poll: Poll, command: CommandForm) -> None:
    talk.rounds.filter(poll_id=poll.id).update(is_open=False, is_revealed=True)


def count_hands(talk: Talk, poll: Poll, command: CommandForm) -> None:
    """They join the latest round's votes, and replace any hands counted for it before."""
    rounds = talk.rounds.filter(poll_id=poll.id)
    latest = rounds.last() or talk.rounds.create(poll_id=poll.id, asked=as_asked(poll))
    hands = HandsForm(_keys(latest.asked), command)
    if not hands.is_valid():
        raise BadInputError("Give each count of hands as a whole number below 10,000.")
    rounds.filter(id=latest.id).update(hands=hands.counts())


def cast(talk: Talk, poll_id: str, voter: User, ballot: BallotForm) -> None:
    """Voting again, while the round is open, changes the vote."""
    rate_limit.check(voter, "votes", limit=10, seconds=10)
    found = talk.rounds.filter(poll_id=poll_id, is_open=True).last()
    if found is None:
        raise BadInputError("This poll is not open, so that vote was not counted.")
    chosen = ballot.keys_for(found.asked["is_sort"])
    keys = [key for key in _keys(found.asked) if key in chosen]
    if not keys:
        raise BadInputError("Choose an answer, then vote.")
    with transaction.atomic():
        Vote.objects.bulk_create(
            [Vote(round=found, voter=voter, keys=keys)],
            update_conflicts=True,
            unique_fields=["round", "voter"],
            update_fields=["keys"],
        )
        publish(talk.room_topic)


def _keys(asked: Json) -> list[str]:
    numbers = range(len(asked["lines"]))
    if asked["is_sort"]:
        return [f"{number}.{load}" for number in numbers for load in ASKED]
    return [str(number) for number in numbers]


@dataclass(frozen=True)
class Share:
    count: int
    of: int

    @property
    def tenths(self) -> int | None:
        return round(10 * self.count / self.of) if self.of else None


@dataclass(frozen=True)
class Line:
    text: str
    truth: str
    shares: list[Share]
    """For each round: who chose this option, or who called this line needed."""


@dataclass(frozen=True)
class Results:
    title: str
    is_sort: bool
    lines: list[Line]
    numbers: list[int]
    has_hands: bool

    @property
    def likeliest(self) -> list[Line]:
        chosen = (line for line in self.lines if line.shares[-1].count)
        return sorted(chosen, key=lambda line: -line.shares[-1].count)[:3]


def results(rounds: Sequence[Round], most: int = ROUNDS_SHOWN) -> Results | None:
    """Of one poll. A round that asked other words, before an edit, is not set beside the last."""
    if not rounds:
        return None
    asked = rounds[-1].asked
    numbered = [(n, r) for n, r in enumerate(rounds, 1) if r.asked["lines"] == asked["lines"]]
    numbers, shown = zip(*numbered[-most:], strict=True)
    counts = [_count(found) for found in shown]
    lines = [
        Line(line["text"], line["truth"], [_share(c, n, asked["is_sort"]) for c in counts])
        for n, line in enumerate(asked["lines"])
    ]
    has_hands = any(found.hands for found in shown)
    return Results(asked["title"], asked["is_sort"], lines, list(numbers), has_hands)


def by_poll(rounds: Iterable[Round]) -> dict[str, list[Round]]:
    grouped: dict[str, list[Round]] = {}
    for found in rounds:
        grouped.setdefault(found.poll_id, []).append(found)
    return grouped


def _count(found: Round) -> Counter[str]:
    votes = found.votes.values_list("keys", flat=True)
    return Counter(key for keys in votes for key in keys) + Counter[str](found.hands)


def _share(counts: Counter[str], number: int, is_sort: bool) -> Share:
    if is_sort:
        return Share(counts[f"{number}.needed"], sum(counts[f"{number}.{load}"] for load in ASKED))
    return Share(counts[str(number)], counts.total())
