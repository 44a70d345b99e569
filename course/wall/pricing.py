"""What walls cost, with a provider's prompt cache and without one."""

from dataclasses import dataclass

from course.wall.blocks import Wall
from course.wall.prefix import same_text_start, tokens_of_first


@dataclass(frozen=True)
class Price:
    """A model's prices, in dollars per million tokens."""

    input: float
    output: float
    cache_read: float | None = None
    """None if the price of a cache read is unknown."""
    cache_write: float | None = None
    """None if writing to the cache costs nothing extra."""
    least_cached: int = 1024
    """The shortest prefix, in tokens, that the provider will cache."""

    @property
    def is_free(self) -> bool:
        return not (self.input or self.output)

    @property
    def knows_cache(self) -> bool:
        return self.cache_read is not None or self.is_free

    def of(self, read: float, written: float, cached: float = 0, stored: float = 0) -> float:
        """Return the cost of one call, in dollars.

        `read` is all the input tokens. Of those, `cached` came from the cache and `stored` went
        into it.
        """
        cache_read = self.input if self.cache_read is None else self.cache_read
        reading = (read - cached - stored) * self.input + cached * cache_read
        storing = stored * (self.cache_write or self.input)
        return (reading + storing + written * self.output) / 1_000_000

    def at_worst(self, read: float, written: float) -> float:
        """Return the most that a call could cost, including any charge for cache writes."""
        return max(self.of(read, written), self.of(read, written, stored=read))

    def with_cache(self, wall: Wall, before: Wall | None, written: float = 0) -> float:
        """Return the cost if the prefix that `wall` shares with `before` is still cached."""
        return self.with_unchanged(wall.tokens, unchanged_start(before, wall), written)

    def with_unchanged(self, read: int, unchanged: int, written: float = 0) -> float:
        """Return the cost if the first `unchanged` of the tokens `read` are still cached."""
        if read < self.least_cached:
            return self.of(read, written)
        cached = unchanged if unchanged >= self.least_cached else 0
        return self.of(read, written, cached, read - cached)


EXAMPLE_PRICE = Price(3, 15, cache_read=0.3, cache_write=3.75)
"""The price used when none is known. A cache read costs a tenth, and a write a quarter more."""


def unchanged_start(before: Wall | None, wall: Wall) -> int:
    """Count the leading tokens that two walls share. A cache is useless after the first change."""
    count = same_text_start(before.placements if before else (), wall.placements)
    return tokens_of_first(wall.placements, count)
