"""A wall's blocks as a page lists them. A long wall is listed a part at a time."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from django.core.paginator import Page, Paginator

from course.wall.meter import MeteredBlock

BLOCKS_A_PAGE = 200
# A page holds this many characters of one block, and of all blocks. The rest is fetched on demand.
MAX_BLOCK_CHARS, MAX_PAGE_CHARS = 20_000, 150_000


@dataclass(frozen=True)
class Row:
    place: int
    metered: MeteredBlock
    is_open: bool
    is_folded: bool
    """Whether its text is left out of the page."""


@dataclass(frozen=True)
class BlockList:
    blocks: Sequence[MeteredBlock]
    opened: frozenset[str]
    """The keys of the blocks to show in full, whichever page they belong to."""
    can_fetch: bool
    asked_page: int | None

    @cached_property
    def page(self) -> "Page[int]":
        """The places to list: the page asked for, or the first opened block's, or else the last."""
        places = range(len(self.blocks))
        pages = Paginator(places, BLOCKS_A_PAGE if self.can_fetch else len(places) + 1)
        place = self._opened_places[0] if self._opened_places else len(places)
        return pages.get_page(self.asked_page or place // pages.per_page + 1)

    @cached_property
    def rows(self) -> list[Row]:
        room, rows = MAX_PAGE_CHARS, []
        for place in sorted({*self.page, *self._opened_places}):
            block = self.blocks[place]
            length, is_open = len(block.placement.text), block.placement.block.key in self.opened
            is_folded = self.can_fetch and not is_open and length > min(room, MAX_BLOCK_CHARS)
            room -= 0 if is_folded or is_open else length
            rows.append(Row(place, block, is_open, is_folded))
        return rows

    @property
    def is_partial(self) -> bool:
        """Whether the wall is too long for the page to hold all of its text."""
        return self.page.has_other_pages() or any(
            row.is_folded or (self.can_fetch and len(row.metered.placement.text) > MAX_BLOCK_CHARS)
            for row in self.rows
        )

    @cached_property
    def _opened_places(self) -> list[int]:
        keys = (block.placement.block.key for block in self.blocks)
        return [place for place, key in enumerate(keys) if key in self.opened]
