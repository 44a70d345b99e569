"""The booking service's tools. A brief result gives every venue the same fields."""

import re
from dataclasses import replace

from course.agent.scenario import Result, Tool, ToolError
from course.lib.errors import unknown
from course.scenarios.venue.world import Venue, World, day_of, found_venues, key_line, label

LOOK_UPS = ("get_availability", "get_pricing")


def search_venues(world: World, city: str, capacity: int, accessible: bool = False) -> Result:
    if "molde" not in city.lower():
        raise ToolError(f'There are no venues in "{city}". This service covers Molde.')
    found = [
        venue
        for venue in world["venues"]
        if venue["seats"] >= capacity and (venue["accessible"] or not accessible)
    ]
    if not found:
        raise ToolError(f"No venue seats {capacity}.")
    world["found"] = [venue["id"] for venue in found]
    excluded = len(world["venues"]) - len(found)
    footer = [f"{excluded} venues did not match and were excluded."] if excluded else []
    pages, lines = map(_brochure_page, found), map(key_line, found)
    return Result("\n\n".join([*pages, *footer]), "\n".join([*lines, *footer]))


def _brochure_page(venue: Venue) -> str:
    lines = list(venue["specification"])
    lines.insert(venue["key_line_at"], f"{key_line(venue)} {venue['approach']}.")
    return "\n".join([venue["name"], *lines])


def get_availability(world: World) -> Result:
    venues = _record_look_up(world, "get_availability")
    calendars = (
        f"{label(venue)}, March 2026: "
        + ", ".join(day_entry(venue, day) for day in world["days_listed"])
        for venue in venues
    )
    lines = (f"{venue['name']}: {on_the_day(venue, world)}" for venue in venues)
    return Result("\n".join(calendars), "\n".join(lines))


def get_pricing(world: World) -> Result:
    venues = _record_look_up(world, "get_pricing")
    lists = ("\n".join([day_rate(venue), *venue["extras"]]) for venue in venues)
    return Result("\n\n".join(lists), "\n".join(day_rate(venue) for venue in venues))


def book_venue(world: World, venue: str, date: str) -> str:
    if world["booking"]:
        raise ToolError("A venue is already booked.")
    for candidate in world["venues"]:
        if _words(venue) in map(_words, (candidate["id"], candidate["name"], label(candidate))):
            world["booking"] = {"venue": candidate["id"], "date": date.strip()}
            return f"Booked {label(candidate)} for {date}."
    raise ToolError(unknown("venue", venue, (label(known) for known in world["venues"])))


def _words(name: str) -> set[str]:
    return set(re.findall(r"\w+", name.casefold()))


def day_entry(venue: Venue, day: int) -> str:
    return f"{day} {'taken' if day in venue['taken'] else 'free'}"


def on_the_day(venue: Venue, world: World) -> str:
    day = day_of(world)
    return f"{'taken' if day in venue['taken'] else 'free'} on {day} March"


def day_rate(venue: Venue) -> str:
    return f"{venue['name']}: NOK {venue['day_rate']} a day"


def _record_look_up(world: World, tool: str) -> list[Venue]:
    """Record that a look-up tool was used, and return the venues that it should cover."""
    world["consulted"].append(tool)
    return found_venues(world) or world["venues"]


def ready_to_book(world: World) -> bool:
    return bool(world["found"]) and all(tool in world["consulted"] for tool in LOOK_UPS)


SEARCH = Tool(
    "search_venues",
    "List the venues in a city that seat at least `capacity` people.",
    {"city": {"type": "string"}, "capacity": {"type": "integer"}},
    search_venues,
    applies=lambda world: not world["found"],
)
FILTERED_SEARCH = replace(
    SEARCH,
    description=f"{SEARCH.description} Set `accessible` to true for wheelchair access.",
    parameters={**SEARCH.parameters, "accessible": {"type": "boolean"}},
)
AVAILABILITY = Tool(
    "get_availability",
    "Show which days the venues found are free.",
    {},
    get_availability,
    applies=lambda world: bool(world["found"]) and "get_availability" not in world["consulted"],
)
PRICING = Tool(
    "get_pricing",
    "Show what the venues found cost.",
    {},
    get_pricing,
    applies=lambda world: bool(world["found"]) and "get_pricing" not in world["consulted"],
)
BOOK = Tool(
    "book_venue",
    "Book one venue, by id or name, for a date written YYYY-MM-DD.",
    {"venue": {"type": "string"}, "date": {"type": "string"}},
    book_venue,
    advice="Book a wheelchair-accessible venue.",
    applies=ready_to_book,
    choices=lambda world: {"venue": [venue["name"] for venue in found_venues(world)]},
)
