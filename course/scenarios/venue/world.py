"""Six venues that all fit and are all free. Two are accessible, and those two cost the most."""

from collections.abc import Mapping
from random import Random
from typing import TypedDict

from course.scenarios.venue import brochure

FULL_PAGES = 9
DAYS_IN_MARCH = 31
VENUES, ACCESSIBLE = 6, 2


class Venue(TypedDict):
    id: str
    name: str
    seats: int
    accessible: bool
    approach: str
    specification: list[str]
    key_line_at: int
    """The index in `specification` at which the line on size and access is inserted."""
    taken: list[int]
    day_rate: int
    extras: list[str]


class Booking(TypedDict):
    venue: str
    date: str


class World(TypedDict):
    people: int
    date: str
    days_listed: list[int]
    venues: list[Venue]
    found: list[str]
    """The ids that the last search returned."""
    consulted: list[str]
    booking: Booking | None


def make_world(random: Random, dials: Mapping[str, int]) -> World:
    """Make a world. The dial changes only the amount of filler, not the venues or the answer."""
    share = dials["pages"] / FULL_PAGES
    people, day = random.choice((30, 35, 40, 45)), random.randint(9, 20)
    accessible = random.sample(range(VENUES), ACCESSIBLE)
    names = random.sample(brochure.NAMES, VENUES)
    venues = [
        _venue(Random(random.random()), f"V{n + 1}", name, n in accessible, people, day, share)
        for n, name in enumerate(names)
    ]
    nearest = sorted(range(1, DAYS_IN_MARCH + 1), key=lambda other: abs(other - day))
    return World(
        people=people,
        date=f"2026-03-{day:02}",
        days_listed=sorted(nearest[: _portion(DAYS_IN_MARCH, share)]),
        venues=venues,
        found=[],
        consulted=[],
        booking=None,
    )


def _venue(
    random: Random, id: str, name: str, accessible: bool, people: int, day: int, share: float
) -> Venue:
    approach = random.choice(brochure.STEP_FREE if accessible else brochure.WITH_STEPS)
    lines = [f"{topic}: {random.choice(ways)}." for topic, ways in brochure.SPECIFICATIONS.items()]
    extras = [f"{extra}: NOK {random.randrange(100, 2000, 50)}" for extra in brochure.EXTRAS]
    specification = lines[: _portion(len(lines), share)]
    return Venue(
        id=id,
        name=name,
        seats=people + random.randrange(5, 30, 5),
        accessible=accessible,
        approach=approach,
        specification=specification,
        key_line_at=round(random.uniform(0.3, 0.7) * len(specification)),
        taken=[d for d in range(1, DAYS_IN_MARCH + 1) if random.random() < 0.3 and d != day],
        day_rate=random.randrange(*((7500, 9500) if accessible else (4500, 7000)), 100),
        extras=extras[: _portion(len(extras), share)],
    )


def _portion(whole: int, share: float) -> int:
    """Scale a count of filler items. The key facts take about a page, so page one adds few."""
    return max(1, round(whole * (share - 0.07) / 0.93))


def day_of(world: World) -> int:
    return int(world["date"][-2:])


def label(venue: Venue) -> str:
    return f"{venue['name']} ({venue['id']})"


def key_line(venue: Venue) -> str:
    """Return the sentence on a venue's size and access, which is identical on every wall."""
    access = "wheelchair-accessible" if venue["accessible"] else "not wheelchair-accessible"
    return f"{label(venue)} seats {venue['seats']} and is {access}."


def found_venues(world: World) -> list[Venue]:
    return [venue for venue in world["venues"] if venue["id"] in world["found"]]
