"""Measure the thought chain itself, to find its biases and blind spots."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from course.catalogue.access import lessons_open_to
from course.cognition.entries import EVIDENCE, Subject
from course.cognition.leads import Lead
from course.cognition.models import Mark, Status, Task, Thought, Type
from course.cognition.thinker import Thinker
from course.lib.digests import digest
from course.lib.wording import counted

RECENT_THOUGHTS = 40
THOUGHTS_SHOWN = 3
MIN_MARKS = 4


@dataclass(frozen=True)
class Measures:
    thoughts: int
    topic: str
    on_topic: int
    backlog: int
    quality: str
    blind_spots: list[str]

    def __str__(self) -> str:
        spots = "; ".join(self.blind_spots) or "none"
        return (
            f"Blind spots: {spots}. {self.on_topic} of the last "
            f"{counted(self.thoughts, 'thought')} "
            f"concern {self.topic}. Unanswered curiosities: {self.backlog}. Quality: "
            f"{self.quality}."
        )


def observe(thinker: Thinker) -> tuple[Status, str]:
    chain = list(Thought.objects.filter(cohort=thinker.cohort, task=Task.CYCLE))
    if not chain:
        return Status.NOTHING_NEW, "There is no thought to observe yet."
    found = measure(chain, list(lessons_open_to(thinker.cohort)))
    # The signature leaves out the chain's length, so an unchanged diagnosis is a repeat.
    diagnosis = (found.topic, found.backlog, found.quality, found.blind_spots)
    thinker.follow(
        Lead(
            Type.SELF_OBSERVATION,
            f"self:{digest(repr(diagnosis))}",
            Subject("chain", "the thought chain"),
            str(found),
            entries=(),
            opening="Next, look more closely at",
            thoughts=chain[-THOUGHTS_SHOWN:],
        )
    )
    if not (thinker.tokens or thinker.left or thinker.cycle.thoughts.exists()):
        return Status.NOTHING_NEW, "The chain has not changed."
    return Status.DONE, f"Code measured {counted(found.thoughts, 'thought')}."


def measure(chain: Sequence[Thought], lessons: Sequence[str]) -> Measures:
    recent = chain[-RECENT_THOUGHTS:]
    topics = Counter(thought.topic or "no one lesson" for thought in recent)
    ((topic, on_topic),) = topics.most_common(1)
    cited = {key.partition(":")[0] for thought in recent for key in thought.cites}
    unvisited = [slug for slug in lessons if slug not in topics]
    uncited = [noun for kind, noun in EVIDENCE.items() if kind not in cited]
    blind_spots = [
        *([f"no thought on {', '.join(unvisited[:3])}"] if unvisited else []),
        *([f"none cites {' or '.join(uncited)}"] if uncited else []),
    ]
    backlog = sum(thought.type == Type.CURIOSITY and not thought.mark for thought in chain)
    return Measures(len(recent), topic, on_topic, backlog, _quality(recent), blind_spots)


def _quality(thoughts: Sequence[Thought]) -> str:
    """Describe the trend in the staff's marks, comparing the later half with the earlier."""
    kept = [thought.mark != Mark.DISMISSED for thought in thoughts if thought.mark]
    if len(kept) < MIN_MARKS:
        return "too few are marked to tell"
    earlier, later = kept[: len(kept) // 2], kept[len(kept) // 2 :]
    before, after = sum(earlier) / len(earlier), sum(later) / len(later)
    trend = "steady" if abs(after - before) < 0.15 else "rising" if after > before else "falling"
    return f"{trend}, from {before:.0%} worth keeping to {after:.0%}"
