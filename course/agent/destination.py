"""Where a model's calls go, in words, for a person who is about to send something private."""

from urllib.parse import urlsplit

from course import config
from course.agent.model_table import entry_for, providers
from course.agent.models import Model


def destination_of(model: Model, *, is_listed: bool = False) -> str:
    """Follow `routes` without importing litellm. `is_listed` is whether the owner allows it."""
    if model.file:
        return "the machine that runs Leanwall"
    prefix = model.name.partition("/")[0] if "/" in model.name else ""
    if address := config.setting("API_BASE"):
        server = f"the server at {urlsplit(address).hostname or address}"
        if model.uses_api_base or not is_listed:
            return server
        if prefix not in providers():  # Only litellm can tell a rare provider from a publisher.
            return f"{server} or the provider {prefix}"
    provider = prefix or entry_for(model.name).get("litellm_provider")
    return f"the provider {provider}" if provider else "its provider"
