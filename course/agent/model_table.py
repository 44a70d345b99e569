"""litellm's table of prices and limits, read without the seconds that importing litellm takes."""

import json
from functools import cache, lru_cache

from course.wall.tokens import litellm_file
from course.wall.wire import Json

# These parts of a name choose one of a provider's APIs, and the table mostly leaves them out.
ROUTES = ("converse/", "invoke/", "responses/")


@lru_cache(maxsize=64)
def entry_for(name: str) -> Json:
    """Empty for a model that the table does not list."""
    table = _table()
    provider, _, bare = name.partition("/")
    for route in ROUTES:
        bare = bare.removeprefix(route)
    if entry := table.get(name) or table.get(f"{provider}/{bare}"):
        return entry
    # The table has longer names for some providers, like bedrock_converse and cohere_chat.
    entry = table.get(bare, {})
    return entry if entry.get("litellm_provider", "").startswith(provider) else {}


@cache
def providers() -> frozenset[str]:
    """The providers that have a model in the table."""
    return frozenset(entry.get("litellm_provider", "") for entry in _table().values())


def _table() -> dict[str, Json]:
    file = litellm_file("model_prices_and_context_window_backup.json")
    table: dict[str, Json] = json.loads(file.read_bytes())
    return table
