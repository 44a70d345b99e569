"""Adding to the thought chain. A finding that recurs strengthens its thought instead."""

from collections.abc import Iterable, Sequence
from difflib import SequenceMatcher

from django.utils import timezone

from course.cognition.leads import Lead
from course.cognition.models import Cycle, Look, Thought
from course.cognition.prompt import Answer
from course.wall.blocks import Wall

SAME_WORDS = 0.9


def absorb(lead: Lead, cycle: Cycle) -> bool:
    """Whether the chain has dealt with this lead already, so that it needs no model call."""
    looks = Look.objects.filter(cycle__cohort=cycle.cohort, signature=lead.signature, rejection="")
    for look in looks.select_related("thought").order_by("-id"):
        known = look.thought.inputs if look.thought else look.inputs
        if not _is_same(lead, known):
            continue
        if look.thought is None:  # It was found sound. It is asked again once it has doubled.
            return len(lead.keys) < 2 * len(known)
        thought, prior = look.thought, {earlier.id for earlier in lead.thoughts}
        if set(lead.keys) - set(known) or prior - set(thought.prior_thoughts):
            thought.fact = lead.fact
            thought.prior_thoughts = sorted({*thought.prior_thoughts, *prior})
            strengthen(thought, cycle, lead.keys)
        return True
    return False


def add(lead: Lead, answer: Answer, wall: Wall, cycle: Cycle) -> Thought:
    cites = [id for id in answer.cites if not id.startswith("thought:")]
    alike = Thought.objects.filter(cohort=cycle.cohort, type=lead.type, topic=lead.subject.topic)
    for earlier in alike.filter(signature=lead.signature):
        if SequenceMatcher(None, earlier.reading, answer.reading).ratio() > SAME_WORDS:
            return strengthen(earlier, cycle, lead.keys)
    placed = (placement.block.id for placement in wall.placements)
    return cycle.thoughts.create(
        cohort=cycle.cohort,
        task=cycle.task,
        trigger=cycle.trigger,
        type=lead.type,
        signature=lead.signature,
        topic=lead.subject.topic,
        fact=lead.fact,
        reading=answer.reading,
        inputs=lead.keys,
        cites=cites,
        prior_thoughts=_thought_ids([*placed, *(thought.key for thought in lead.thoughts)]),
        cited_thoughts=_thought_ids(answer.cites),
    )


def strengthen(thought: Thought, cycle: Cycle, inputs: Sequence[str]) -> Thought:
    thought.inputs = list(dict.fromkeys([*thought.inputs, *inputs]))
    thought.strength, thought.seen_at = thought.strength + 1, timezone.now()
    # Not its mark, which a person may be changing at this moment.
    thought.save(update_fields=["inputs", "prior_thoughts", "fact", "strength", "seen_at"])
    cycle.thoughts.add(thought)
    return thought


def _is_same(lead: Lead, known: list[str]) -> bool:
    """One subject can have several themes, which are told apart by who is in them."""
    if not lead.is_theme:
        return True
    return 2 * len(set(known) & set(lead.keys)) > min(len(known), len(lead.keys))


def _thought_ids(keys: Iterable[str]) -> list[int]:
    return sorted({int(key.partition(":")[2]) for key in keys if key.startswith("thought:")})
