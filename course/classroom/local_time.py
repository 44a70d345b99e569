"""Parsing and formatting times in a class's time zone."""

from datetime import UTC, datetime
from zoneinfo import ZoneInfo

from course.lib.errors import BadInputError

FIRST_YEAR, LAST_YEAR = 2000, 2999


def parse_time(text: str, zone: str) -> datetime | None:
    """Parse a time typed in that zone. When the clocks go back, the later of two is meant."""
    if not text.strip():
        return None
    try:
        local = datetime.fromisoformat(text).replace(tzinfo=ZoneInfo(zone), fold=1, second=0)
        instant = local.astimezone(UTC)
    except (ValueError, OverflowError) as error:
        raise BadInputError(
            f'"{text[:40]}" is not a time. Write it like 2027-03-12 23:59.'
        ) from error
    if not FIRST_YEAR <= local.year <= LAST_YEAR:
        raise BadInputError(f"The year must be from {FIRST_YEAR} to {LAST_YEAR}, not {local.year}.")
    if format_for_input(instant, zone) != f"{local:%Y-%m-%dT%H:%M}":
        raise BadInputError(
            f"{local:%H:%M} does not exist on that day in {zone}: the clocks skip it."
        )
    return instant


def format_for_input(instant: datetime | None, zone: str) -> str:
    """Format a time as the value of a datetime-local input."""
    return f"{instant.astimezone(ZoneInfo(zone)):%Y-%m-%dT%H:%M}" if instant else ""


def format_time(instant: datetime, zone: str) -> str:
    """Format a time for reading, with the name of its zone."""
    local = instant.astimezone(ZoneInfo(zone or "UTC"))
    name = f" ({zone})" if zone and zone != local.tzname() else ""
    return f"{local:%a} {local.day} {local:%b %Y, %H:%M %Z}{name}"
