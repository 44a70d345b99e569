"""Let the walls of a growing conversation share one list, so that memory stays linear."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import accumulate, islice
from typing import Any

from course.wall.blocks import Placement


class SharedList(list[Placement]):
    """An append-only list that keeps running totals, so that each wall's size costs one look-up."""

    def __init__(self, placements: Iterable[Placement] = ()) -> None:
        super().__init__(placements)
        self._totals = [0]

    def tokens_of_first(self, length: int) -> int:
        totals = self._totals
        if length >= len(totals):
            known = len(totals) - 1
            sizes = (placement.tokens for placement in self[known:])
            totals[known:] = accumulate(sizes, initial=totals[known])
        return totals[length]


class Prefix(Sequence[Placement]):
    """A view of the first items of an append-only list. It equals the tuple of those items."""

    def __init__(self, shared: list[Placement], length: int) -> None:
        self.shared, self._length = shared, length

    @property
    def tokens(self) -> int:
        return tokens_of_first(self, self._length)

    def __len__(self) -> int:
        return self._length

    def __iter__(self) -> Iterator[Placement]:
        return islice(self.shared, self._length)

    def __getitem__(self, index: int | slice) -> Any:
        selected = range(self._length)[index]
        return (
            self.shared[selected]
            if isinstance(selected, int)
            else tuple(self.shared[n] for n in selected)
        )

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Prefix | tuple) and tuple(self) == tuple(other)

    def __hash__(self) -> int:
        return hash(tuple(self))

    def __repr__(self) -> str:
        return repr(tuple(self))


def tokens_of_first(placements: Sequence[Placement], length: int) -> int:
    if isinstance(placements, Prefix) and isinstance(placements.shared, SharedList):
        return placements.shared.tokens_of_first(length)
    return sum(placement.tokens for placement in islice(placements, length))


def shared_start(before: Sequence[Placement], after: Sequence[Placement]) -> int:
    """Count the leading placements that two walls have in common."""
    shorter = min(len(before), len(after))
    if isinstance(before, Prefix) and isinstance(after, Prefix) and before.shared is after.shared:
        return shorter
    pairs = enumerate(zip(before, after, strict=False))
    return next((index for index, (was, now) in pairs if was is not now and was != now), shorter)


def same_text_start(before: Sequence[Placement], after: Sequence[Placement]) -> int:
    """Count the leading placements that read the same, whatever their ids and reasons."""
    count, shorter = shared_start(before, after), min(len(before), len(after))
    while count < shorter and before[count].text == after[count].text:
        count += 1
    return count
