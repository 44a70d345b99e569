"""List prices, read from the table that litellm ships, without its slow import."""

import json
from functools import lru_cache

from course.agent.models import PERSON, Model
from course.wall.tokens import litellm_file
from course.wall.turns import Price


@lru_cache(maxsize=64)
def list_price(model: Model) -> Price | None:
    if model.file or model.name == PERSON:
        return Price(0, 0)
    table = json.loads(litellm_file("model_prices_and_context_window_backup.json").read_bytes())
    provider, _, bare = model.name.partition("/")
    entry = table.get(model.name, {})
    if not entry and table.get(bare, {}).get("litellm_provider") == provider:
        entry = table[bare]
    rates = entry.get("input_cost_per_token"), entry.get("output_cost_per_token")
    return None if None in rates else Price(rates[0] * 1e6, rates[1] * 1e6)
