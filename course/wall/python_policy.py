"""A policy written in Python: `build_wall(blocks, task)` chooses, orders and rewrites the blocks.

The function runs in the sandbox, and sees only what a rule could see. Whatever it returns, the
assembler's guarantees hold: pinned blocks stay whole, and a call is never parted from its result.
"""

from itertools import accumulate

from course.lib import sandbox
from course.lib.sandbox import CodeError
from course.lib.textfiles import replace_surrogates_in
from course.wall.blocks import CLOSING_KINDS
from course.wall.slots import Slot, exchanges, omit_together, withdraw
from course.wall.tokens import Counter
from course.wall.wire import SYSTEM_KINDS, Json

FUNCTION = "build_wall"
WHAT = "The policy"
LEFT_OUT = f"{FUNCTION} left it out"
# Providers parse these two as JSON, so they can be neither rewritten nor repeated.
STRUCTURED_KINDS = ("tool", "call")
KINDS_WITH_A_FIXED_PLACE = ("instruction", "tool", *CLOSING_KINDS)


def apply(slots: list[Slot], code: str, task: str, count: Counter) -> None:
    """Change and reorder the slots as the function asks.

    `slots` must be in the wall's usual order. A block that is returned twice gains a copy.
    """
    offered = {s.block.key: s for s in slots if s.admitted and s.block.kind not in CLOSING_KINDS}
    blocks = [_as_dict(slot, count) for slot in offered.values()]
    returned = replace_surrogates_in(sandbox.call(WHAT, code, FUNCTION, blocks, task))
    ranks: dict[Slot, int] = {}
    for rank, (key, text) in enumerate(_checked(returned)):
        if key not in offered:
            raise CodeError(WHAT, f'{FUNCTION} returned "{key[:60]}", a block it was not given.')
        slot = offered[key]
        if text is not None and not text.strip():  # Providers refuse an empty message.
            continue
        if slot in ranks and slot.block.kind not in STRUCTURED_KINDS:
            slots.append(slot := slot.spare_copy("shown again"))
        ranks.setdefault(slot, rank)
        _rewrite(slot, text)
    _leave_out(slots, ranks)
    _reorder(slots, ranks)


def _as_dict(slot: Slot, count: Counter) -> Json:
    block = slot.block
    return {
        "id": block.key,
        "kind": block.kind,
        "text": slot.text,
        "tool": block.tool,
        "tokens": slot.measure(count),
        "age": slot.age,
        "title": block.title,
        "parent": block.parent,
        "brief": None if slot.rendering == "masked" else block.brief,
        "pinned": slot.pinned,
    }


def _checked(returned: object) -> list[tuple[str, str | None]]:
    """The id of each returned block, and its text if it has one."""
    if not isinstance(returned, list):
        raise CodeError(WHAT, f"{FUNCTION} must return a list of blocks, not {_brief(returned)}.")
    for block in returned:
        if not isinstance(block, dict) or not isinstance(block.get("id"), str):
            problem = f'Each block must be a dictionary with its "id", and {_brief(block)} is not.'
            raise CodeError(WHAT, problem)
        if not isinstance(block.get("text", ""), str):
            raise CodeError(WHAT, f'A block\'s "text" must be text, not {_brief(block["text"])}.')
    return [(block["id"], block.get("text")) for block in returned]


def _brief(value: object) -> str:
    return repr(value)[:60]


def _rewrite(slot: Slot, text: str | None) -> None:
    if text is None or text == slot.text:
        return
    if slot.pinned or slot.block.kind in STRUCTURED_KINDS:
        kind = "pinned block" if slot.pinned else slot.block.kind
        slot.note(f"{FUNCTION} cannot rewrite a {kind}")
    else:
        slot.rewritten, slot.cut, slot.reason = text, None, f"rewritten by {FUNCTION}"


def _leave_out(slots: list[Slot], returned: dict[Slot, int]) -> None:
    dropped = {s for s in slots if s.admitted and s not in returned and not s.pinned}
    for slot in dropped:
        if slot.block.kind not in ("call", *CLOSING_KINDS):
            withdraw(slot, LEFT_OUT)
    for exchange in exchanges(slots):
        for call in (slot for slot in exchange if slot in dropped and slot.block.kind == "call"):
            results = [slot for slot in exchange if slot.block.parent == call.block.key]
            if dropped.issuperset(results):
                omit_together([call, *results], LEFT_OUT)
            else:
                call.note("kept, because its result is")


def _reorder(slots: list[Slot], ranks: dict[Slot, int]) -> None:
    """Follow the function's order. A block that it did not return stays after those before it."""
    latest = accumulate((ranks.get(slot, -1) for slot in slots), max)
    rank_of = {slot: ranks.get(slot, rank) for slot, rank in zip(slots, latest, strict=True)}
    for exchange in exchanges(slots):
        asked = [ranks[slot] for slot in exchange if slot in ranks]
        rank_of |= dict.fromkeys(exchange, min(asked, default=rank_of[exchange[0]]))
    slots.sort(key=rank_of.__getitem__)
    has_begun = False
    for slot in slots:
        if slot.admitted and (slot.repeated or slot.block.kind not in KINDS_WITH_A_FIXED_PLACE):
            slot.keeps_order = True
            is_material = slot.block.kind in SYSTEM_KINDS
            # Material is a system message, and becomes the user's once the conversation has begun.
            slot.repeated |= is_material and has_begun
            has_begun |= slot.repeated or not is_material
