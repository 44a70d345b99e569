"""Add to the thought chain. A recurring finding strengthens its existing thought."""

from collections.abc import Iterable, Sequence
from difflib import SequenceMatcher

from django.utils import timezone

from course.cognition.leads import Lead
from course.cognition.models import Cycle, Look, Thought
from course.cognition.prompt import Answer
from course.wall.blocks import Wall

DUPLICATE_SIMILARITY = 0.9


def merge_if_known(lead: Lead, cycle: Cycle) -> bool:
    """Merge a lead into the thought that covers it. Return whether it needs no model call."""
    looks = Look.objects.filter(cycle__cohort=cycle.cohort, signature=lead.signature, rejection="")
    for look in looks.select_related("thought").order_by("-id"):
        known = look.thought.inputs if look.thought else look.inputs
        if not _is_same_finding(lead, known):
            continue
        if look.thought is None:
            # The model judged these answers correct. Ask again once their number has doubled.
            return len(lead.keys) < 2 * len(known)
        thought, prior = look.thought, {earlier.id for earlier in lead.thoughts}
        if set(lead.keys) - set(known) or prior - set(thought.prior_thoughts):
            thought.fact = lead.fact
            thought.prior_thoughts = sorted({*thought.prior_thoughts, *prior})
            strengthen(thought, cycle, lead.keys)
        return True
    return False


def add(lead: Lead, answer: Answer, wall: Wall, cycle: Cycle) -> Thought:
    """Create a thought from the model's answer, or strengthen one that says the same."""
    cites = [id for id in answer.cites if not id.startswith("thought:")]
    same_topic = Thought.objects.filter(
        cohort=cycle.cohort, type=lead.type, topic=lead.subject.topic
    )
    for earlier in same_topic.filter(signature=lead.signature):
        if SequenceMatcher(None, earlier.reading, answer.reading).ratio() > DUPLICATE_SIMILARITY:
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
    # Leave `mark` out of the update, since a user may be changing it at this moment.
    thought.save(update_fields=["inputs", "prior_thoughts", "fact", "strength", "seen_at"])
    cycle.thoughts.add(thought)
    return thought


def _is_same_finding(lead: Lead, known: list[str]) -> bool:
    """Whether a lead repeats an earlier one. Themes match only if most entries are shared."""
    if not lead.is_theme:
        return True
    return 2 * len(set(known) & set(lead.keys)) > min(len(known), len(lead.keys))


def _thought_ids(keys: Iterable[str]) -> list[int]:
    return sorted({int(key.partition(":")[2]) for key in keys if key.startswith("thought:")})
