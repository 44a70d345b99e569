"""Build one wall, for one call of one agent.

Every block starts admitted and plain. The policy's rules then run in turn, and each leaves its
reason on what it changes. No rule calls a model, and none can see what the step really needs.
"""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace

from course.wall import budget, selection
from course.wall.blocks import CLOSING_KINDS, Block, Wall, current
from course.wall.policy import Policy
from course.wall.slots import Slot, exchanges, give_ages, into_wall, matches, omit_together
from course.wall.tokens import Counter, count_tokens

# What changes least stands first, so that a prompt cache can keep it. History is 4, copies 5.
POSITION = {"instruction": 0, "tool": 1, "document": 2, "fragment": 3, "advice": 6, "cue": 7}


def assemble(
    blocks: Iterable[Block],
    policy: Policy,
    *,
    task: str = "",
    agent: str = "",
    edits: bool = False,
    count: Counter = count_tokens,
    summaries: Mapping[str, str] | None = None,
    first_wall: Wall | None = None,
) -> Wall:
    """The wall that `policy` gives `agent` for its present `task`.

    `edits` says whether the agent's tools can edit documents. A frozen policy takes its documents
    and fragments from `first_wall`, whoever that was built for.
    """
    blocks = current(blocks)
    if summaries:
        blocks = [replace(b, summary=summaries[b.key]) if b.key in summaries else b for b in blocks]
    slots = [
        Slot(block, pinned=is_pinned(block, policy))
        for block in blocks
        if not block.agent or block.agent == agent
    ]
    give_ages(slots)

    render(slots, policy, edits)
    refuse(slots, policy)
    on_offer = [slot for slot in slots if not slot.age]
    if policy.frozen and first_wall:
        selection.reuse(on_offer, first_wall)
    else:
        selection.choose_reading(on_offer, policy, task)
    selection.choose_tools(on_offer, policy, task)
    age(slots, policy)
    slots += list(closing(slots, policy))
    budget.fit(slots, policy.limit, count)

    slots.sort(key=lambda slot: 5 if slot.repeated else POSITION.get(slot.block.kind, 4))
    return into_wall(slots)


def is_pinned(block: Block, policy: Policy) -> bool:
    """Refusing one block by its id outranks pinning its whole kind."""
    is_wanted = block.kind == "cue" or matches(block, policy.pin)
    return is_wanted and block.key not in policy.never


def render(slots: list[Slot], policy: Policy, edits: bool) -> None:
    """An editor needs element ids to point at; a reader only pays for them."""
    if policy.text == "by-tools":
        enhance, why = edits, "this agent can edit" if edits else "this agent only reads"
    else:
        enhance, why = policy.text == "enhanced", "the same for every agent"
    for slot in slots:
        block = slot.block
        if block.kind == "document":
            if not enhance:
                slot.show("plain", f"plain: {why}")
            elif block.enhanced is None:
                slot.show("plain", "plain: fell back, as no enhanced text exists")
            else:
                slot.show("enhanced", f"enhanced: {why}")
        elif block.kind == "result" and policy.results == "brief" and block.brief is not None:
            slot.show("brief", "brief: results are shown briefly")


def refuse(slots: list[Slot], policy: Policy) -> None:
    for slot in slots if policy.never else ():
        if not slot.pinned and matches(slot.block, policy.never):
            withdraw(slot, "never admitted")


def age(slots: list[Slot], policy: Policy) -> None:
    """Old results are masked, older exchanges leave, and a refused call takes its result."""
    has_rules = policy.never or policy.mask_after is not None or policy.keep_last is not None
    for exchange in exchanges(slots) if has_rules else ():
        iterations_ago = exchange[0].age
        spent = policy.mask_after is not None and iterations_ago > policy.mask_after
        for slot in exchange:
            if spent and slot.block.kind == "result" and slot.admitted and not slot.pinned:
                slot.show("masked", f"masked: {iterations_ago} iterations old")
            elif slot.block.kind == "call" and not slot.admitted:
                slot.admitted = True  # A call leaves with its result, or not at all.
                results = [other for other in exchange if other.block.parent == slot.block.key]
                omit_together([slot, *results], "never admitted")
        if policy.keep_last is not None and iterations_ago > policy.keep_last:
            omit_together(exchange, f"older than the last {policy.keep_last}")


def closing(slots: list[Slot], policy: Policy) -> Iterator[Slot]:
    """Copies for the end of the wall, where a model attends most. A move leaves no original."""
    for slot in slots if policy.place_last or policy.repeat_last else ():
        block = slot.block
        has_a_fixed_place = block.kind in ("tool", "call", *CLOSING_KINDS)
        if has_a_fixed_place or not slot.admitted or slot.rendering == "masked":
            continue
        if matches(block, policy.place_last):
            yield replace(slot, age=0, repeated=True, reason="moved last")
            slot.pinned = False
            withdraw(slot, "moved last")
        elif matches(block, policy.repeat_last):
            yield replace(
                slot, age=0, pinned=False, repeated=True, reason="repeated last", relevance=0
            )


def withdraw(slot: Slot, reason: str) -> None:
    """A result is masked rather than dropped, so that its call keeps an answer."""
    if slot.block.kind == "result":
        slot.show("masked", f"masked: {reason}")
    else:
        slot.omit(reason)
