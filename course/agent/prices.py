"""List prices."""

import re

from course.agent.model_table import entry_for
from course.agent.models import PERSON, Model
from course.wall.pricing import Price
from course.wall.transcript import Transcript

# Frameworks write the maker before a model's name, in ways that the table of prices does not.
MAKER = re.compile(r"^(models/|(openai|anthropic|google(-gla|_genai)?)[:/])")


def price_of(transcript: Transcript) -> Price | None:
    """The list price of the model that made a transcript. None if either is unknown."""
    if price := price_named(transcript.origin.model):
        return price
    is_local = transcript.origin.kind != "imported" and transcript.cost == 0
    return Price(0, 0) if is_local else None


def price_named(name: str) -> Price | None:
    """The list price for a name that came from a log or a person, and may be anything."""
    if name.lower().endswith(".gguf"):
        return Price(0, 0)
    spellings = filter(None, (name, MAKER.sub("", name.lower())))
    return next(filter(None, (list_price(Model(each)) for each in spellings)), None)


def list_price(model: Model) -> Price | None:
    if model.file or model.name == PERSON:
        return Price(0, 0)
    entry = entry_for(model.name)

    def rate(name: str) -> float | None:
        return None if entry.get(name) is None else round(entry[name] * 1e6, 9)

    reading, writing = rate("input_cost_per_token"), rate("output_cost_per_token")
    if reading is None or writing is None:
        return None
    return Price(
        reading,
        writing,
        rate("cache_read_input_token_cost"),
        rate("cache_creation_input_token_cost"),
        entry.get("prompt_cache_min_tokens", Price.least_cached),
    )
