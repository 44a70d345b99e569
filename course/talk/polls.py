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
from course.wall.parts import LINES_TO_ASK
from course.wall.wire import Json

ROUNDS_SHOWN = 2


def as_asked(poll: Poll) -> Json:
    """A poll with its answers, as a round stores it. Pages get `Options` instead."""
    lines = [{"text": c.text, "truth": "right" if c.is_right else ""} for c in poll.choices]
    if poll.world:
        lines = [{"text": p.text, "truth": p.load} for p in wall_to_sort(poll) if p.asked]
    return {"title": poll.title, "is_sort": poll.world is not None, "lines": lines}


@dataclass(frozen=True)
class Option:
    text: str
    answers: dict[str, str]
    """What each of its keys stands for: a load in a sort, and nothing in a choice."""


@dataclass(frozen=True)
class Options:
    """A poll without its answers."""

    is_sort: bool
    lines: list[Option]

    @classmethod
    def of(cls, asked: Json) -> "Options":
        def answers(number: int) -> dict[str, str]:
            loads: dict[str, str] = {f"{number}.{load}": load for load in LINES_TO_ASK}
            return loads if asked["is_sort"] else {str(number): ""}

        lines = [Option(line["text"], answers(n)) for n, line in enumerate(asked["lines"])]
        return cls(asked["is_sort"], lines)

    @property
    def keys(self) -> list[str]:
        return [key for line in self.lines for key in line.answers]


def options_of(poll: Poll) -> Options:
    return Options.of(as_asked(poll))


def open_round(talk: Talk, poll: Poll, command: CommandForm) -> None:
    if not talk.rounds.filter(poll_id=poll.id, is_open=True).exists():
        talk.rounds.create(poll_id=poll.id, asked=as_asked(poll))


def close(talk: Talk, poll: Poll, command: CommandForm) -> None:
    talk.rounds.filter(poll_id=poll.id).update(is_open=False)


def reveal(talk: Talk, poll: Poll, command: CommandForm) -> None:
    talk.rounds.filter(poll_id=poll.id).update(is_open=False, is_revealed=True)


def remove_empty_round(talk: Talk, poll: Poll, command: CommandForm) -> None:
    latest = talk.rounds.select_for_update().filter(poll_id=poll.id).last()
    if latest is None or not latest.is_empty:
        raise BadInputError("Only a round with no votes and no hands can be removed.")
    latest.delete()


def add_hands(talk: Talk, poll: Poll, command: CommandForm) -> None:
    """Add a show of hands to those already counted in the latest round."""
    latest, counts = _typed_hands(talk, poll, command)
    latest.hands = dict(Counter(latest.hands) + Counter(counts))
    latest.save(update_fields=["hands"])


def correct_hands(talk: Talk, poll: Poll, command: CommandForm) -> None:
    """Replace the latest round's count of hands for each answer that was given a number."""
    latest, counts = _typed_hands(talk, poll, command)
    latest.hands = {key: count for key, count in (latest.hands | counts).items() if count}
    latest.save(update_fields=["hands"])


def _typed_hands(talk: Talk, poll: Poll, command: CommandForm) -> tuple[Round, dict[str, int]]:
    latest = talk.rounds.filter(poll_id=poll.id).last()
    latest = latest or talk.rounds.create(poll_id=poll.id, asked=as_asked(poll))
    return latest, HandsForm(Options.of(latest.asked).keys, command).counts()


def close_as_prediction(talk: Talk, poll_id: str) -> Round | None:
    """Close the poll, since a prediction must come before the result, and give its round."""
    rounds = talk.rounds.filter(poll_id=poll_id)
    rounds.update(is_open=False)
    return next((found for found in rounds.reverse() if not found.is_empty), rounds.last())


def cast(talk: Talk, poll_id: str, voter: User, ballot: BallotForm) -> None:
    """Record a vote. Voting again while the round is open changes it."""
    rate_limit.check(voter, "votes", limit=10, seconds=10)
    with transaction.atomic():
        # The lock keeps the round from being closed or removed under the vote.
        found = talk.rounds.select_for_update().filter(poll_id=poll_id, is_open=True).last()
        if found is None:
            raise BadInputError("This poll is not open, so that vote was not counted.")
        chosen = ballot.keys_for(found.asked["is_sort"])
        keys = [key for key in Options.of(found.asked).keys if key in chosen]
        if not keys:
            raise BadInputError("Choose an answer, then vote.")
        Vote.objects.bulk_create(
            [Vote(round=found, voter=voter, keys=keys)],
            update_conflicts=True,
            unique_fields=["round", "voter"],
            update_fields=["keys"],
        )
        publish(talk.room_topic)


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


@dataclass(frozen=True)
class Guess:
    text: str
    share: Share


def results(rounds: Sequence[Round], most: int = ROUNDS_SHOWN) -> Results | None:
    """Count one poll's latest rounds, leaving out any that had other options before an edit."""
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


def likeliest(prediction: Round | None) -> list[Guess]:
    """The three options that the room chose most, without saying which is right."""
    found = results([prediction] if prediction else [])
    guesses = [Guess(line.text, line.shares[0]) for line in found.lines] if found else []
    return sorted((g for g in guesses if g.share.count), key=lambda g: -g.share.count)[:3]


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
        return Share(
            counts[f"{number}.needed"], sum(counts[f"{number}.{load}"] for load in LINES_TO_ASK)
        )
    return Share(counts[str(number)], counts.total())
