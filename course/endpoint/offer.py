"""The models that a key's holder may name, and the parameters that each is sent."""

from course.agent import decoding
from course.agent.embedded.host import why_missing
from course.agent.embedded.weights import EMBEDDED
from course.agent.models import Model
from course.classroom.models import User
from course.endpoint.chat_request import SAMPLING, ChatRequest
from course.endpoint.errors import ApiError
from course.metering.allowed import CLASSES_ONLY, AllowedModels
from course.wall.wire import Json

DEFAULT = "default"


def name_of(model: Model) -> str:
    """A model's name for clients. A file's path is not for them to see."""
    return model.name if model.weights else model.title


def model_named(name: str, user: User, allowed: AllowedModels) -> Model:
    """Choose among the allowed models. A client's word never becomes a model's name or address."""
    offered = allowed.models_for(user)
    if not offered:
        raise ApiError(403, "model_not_allowed", CLASSES_ONLY, "model")
    exact = [model for model in offered if name_of(model) == name]
    matches = exact or [model for model in offered if name in _aliases(model)]
    if not matches:
        names = ", ".join(map(name_of, offered))
        message = f'"{name[:100]}" is not among the models that you may use: {names}.'
        raise ApiError(404, "model_not_found", message, "model")
    if model := next((model for model in matches if model.is_present), None):
        return model
    absent = matches[0]
    reason = why_missing(absent) if absent.weights else f"The file of {absent.title} is missing."
    raise ApiError(404, "model_not_found", reason, "model")


def parameters_for(chat: ChatRequest, model: Model, cap: int) -> Json:
    """What is sent beside the wall. `cap` limits the reply's tokens."""
    asked = chat.max_completion_tokens or chat.max_tokens or cap
    parameters = model.parameters(model.output_tokens(min(asked, cap))) | chat.fields(*SAMPLING)
    if not chat.tools:  # Providers refuse a choice among no tools.
        return parameters
    if model.file:
        return parameters | _constraint(chat)
    return parameters | chat.fields("tool_choice", "parallel_tool_calls")


def _aliases(model: Model) -> tuple[str, ...]:
    """Some clients take a name's first part for a provider of their own, and cut it off."""
    return DEFAULT, *((EMBEDDED, model.title) if model.file else (model.name.split("/", 1)[-1],))


def _constraint(chat: ChatRequest) -> Json:
    if chat.response_format and chat.response_format.type != "text":
        message = (
            'The embedded model cannot take "tools" and "response_format" in one call. '
            "Make the answer's format one more tool, or ask for it in a call without tools."
        )
        raise ApiError(400, "unsupported_parameter", message, "response_format")
    return decoding.for_definitions(**chat.fields("tools", "tool_choice"))
