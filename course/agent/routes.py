"""Where a model's calls go, and with which key."""

import os
from collections.abc import Sequence

from course import config
from course.agent import client
from course.agent.embedded.host import HOST
from course.agent.faults import ModelError
from course.agent.models import Model
from course.wall.wire import Json

NO_KEY = "none"
"""Clients insist on a key, and would look for a real one if they were given nothing."""
# These can find credentials or an address in places that litellm's check does not look.
FIND_THEIR_OWN_KEYS = ("bedrock", "vertex_ai", "ollama_chat")


def route_for(model: Model, listed: Sequence[Model] = ()) -> Json:
    """litellm's arguments for reaching `model`. `listed` are the models that the owner allows."""
    if model.file:
        address, key = HOST.ensure(model)
        local = client.without_proxy(f"{address}/v1", key)
        return {"model": "embedded", "custom_llm_provider": "openai", "client": local}
    name, provider = _name_and_provider(model)
    route = {"model": name, "custom_llm_provider": provider}
    if not _goes_to_api_base(model, listed):
        return route
    if key := _key_for_api_base(provider, listed):
        route["api_key"] = key
    return route | {"api_base": config.setting("API_BASE")}


def missing_keys(model: Model) -> list[str]:
    """The variables that a hosted model needs and does not have."""
    name, provider = _name_and_provider(model)
    if _goes_to_api_base(model, ()) or provider in FIND_THEIR_OWN_KEYS:
        return []
    return list(client.litellm().validate_environment(name)["missing_keys"])


def _lacks_provider(model: Model) -> bool:
    """The part before a slash may be a publisher, as in meta-llama/Llama-4, and no provider."""
    prefix, slash, _ = model.name.partition("/")
    return not slash or prefix not in client.litellm().provider_list


def _goes_to_api_base(model: Model, listed: Sequence[Model]) -> bool:
    """Every model does, except one with a provider that only the owner's list names."""
    if not config.setting("API_BASE"):
        return False
    return model.uses_api_base or model not in listed or _lacks_provider(model)


def _name_and_provider(model: Model) -> tuple[str, str]:
    if _lacks_provider(model) and config.setting("API_BASE"):
        return f"openai/{model.name}", "openai"
    # Only Ollama's chat route has native tool calls.
    name = model.name.replace("ollama/", "ollama_chat/", model.name.startswith("ollama/"))
    try:
        return name, client.litellm().get_llm_provider(name)[1]
    except Exception as error:
        raise ModelError(
            f'Unknown model "{name}". Set LEANWALL_MODEL to "embedded", a .gguf file, or a '
            'name with its provider, like "openai/gpt-4o-mini".',
            may_be_billed=False,
        ) from error


def _key_for_api_base(provider: str, listed: Sequence[Model]) -> str:
    """The key to send there. If it is empty, litellm reads the provider's usual variable."""
    if key := config.setting("API_KEY"):
        return key
    elsewhere = (m for m in listed if not m.file and not _goes_to_api_base(m, listed))
    if any(_name_and_provider(model)[1] == provider for model in elsewhere):
        return NO_KEY  # That variable holds a key for the provider itself.
    return NO_KEY if provider == "openai" and not os.environ.get("OPENAI_API_KEY") else ""
