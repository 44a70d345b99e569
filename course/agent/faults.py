"""Turning a provider's exceptions into one sentence with the cause and the fix."""

import json
import os
import re
from collections.abc import Iterator
from typing import Literal

from course.lib.errors import LeanwallError
from course.wall.transcript import Reply

Kind = Literal["provider", "window", "quota", "time", "cancelled"]
SECRET_NAME = re.compile(r"KEY|TOKEN|SECRET|PASSWORD")
KEY_SHAPE = re.compile(r"\b(?:sk|gsk|xai|hf)[-_][\w*-]{8,}")
KEY_TROUBLE = re.compile(r"api_key|API key not valid|locate credentials")
TOO_LONG = re.compile(r"context (size|length|window)|prompt is too long", re.IGNORECASE)
# These are matched by name, as litellm lets through the exceptions of three HTTP libraries.
UNREACHABLE = {"ConnectError", "ClientConnectorError", "ConnectTimeout"}
TIMED_OUT = {"Timeout", "TimeoutError"}
CUT = {"RemoteProtocolError", "ReadError", "ClientPayloadError", "ServerDisconnectedError"}
REFUSED = {"HTTPStatusError", "MaskedHTTPStatusError"}
# A gateway sends these when it stops waiting, and the model behind it may still be at work.
GAVE_UP_WAITING = (408, 504, 524)
# These are how Groq, Gemini and Ollama report a call that the model got wrong.
MALFORMED = re.compile(r"tool_use_failed|MALFORMED_FUNCTION_CALL|error parsing tool call")
CREDENTIALS = {"bedrock": "AWS credentials", "vertex_ai": "Google Cloud credentials"}


class ModelError(LeanwallError):
    def __init__(
        self,
        message: str,
        kind: Kind = "provider",
        *,
        wait: float | None = None,
        may_be_billed: bool = True,
        reply: Reply | None = None,
        is_bad_request: bool = False,
    ) -> None:
        """`wait` is set if trying again may help: the seconds the provider asked for, or 0.

        `reply` is set if a reply came but cannot be used. It still says what the call cost.
        """
        super().__init__(redact(message))
        self.kind, self.wait, self.may_be_billed, self.reply = kind, wait, may_be_billed, reply
        self.is_bad_request = is_bad_request


def redact(text: str) -> str:
    """Remove API keys. Providers quote a rejected key, and their words are shown and stored."""
    return KEY_SHAPE.sub("[key]", without_secrets(text))


def without_secrets(text: str) -> str:
    """Remove only this process's own keys. A reply may hold a key's shape, as `hf_hub_url` does."""
    for name in filter(SECRET_NAME.search, os.environ):
        if len(value := os.environ[name]) >= 8:
            text = text.replace(value, "[key]")
    return text


def rejection_in(error: BaseException) -> str:
    """What the provider said, if the error is its refusal of the model's own malformed call."""
    if not MALFORMED.search(_body(error)):
        return ""
    return f"The provider could not read the call: {_providers_words(error)}"


def diagnose(error: BaseException, model: str, provider: str, was_sent: bool) -> ModelError:
    causes = {type(cause).__name__ for cause in _causes(error)}
    fault = _explain(error, causes, model, provider)
    # Only a request that never arrived, or that was refused, is sure to be free.
    was_refused = causes & REFUSED and getattr(error, "status_code", 0) not in GAVE_UP_WAITING
    fault.may_be_billed = was_sent and not causes & UNREACHABLE and not was_refused
    return fault


def _explain(error: BaseException, causes: set[str], model: str, provider: str) -> ModelError:
    status = getattr(error, "status_code", None)
    said = _providers_words(error)
    if "ContextWindowExceededError" in causes or TOO_LONG.search(said):
        return ModelError(
            f"The wall is larger than the window of {model}. Turn the crowding down or set a "
            f"budget. The provider said: {said}",
            "window",
        )
    if status == 403:
        return ModelError(
            f"This account has no access to {model}. Ask the provider for access, or choose "
            f"another model. It said: {said}"
        )
    if status == 401 or "AuthenticationError" in causes or KEY_TROUBLE.search(said):
        return ModelError(_key_trouble(model, provider))
    if causes & UNREACHABLE:
        return ModelError(
            f"Cannot reach the server for {model}. Check that it is running, and that "
            "LEANWALL_API_BASE and the network are right."
        )
    if causes & TIMED_OUT or status == 408:
        return ModelError(f"{model} timed out. Try again, or choose a faster model.", wait=0)
    if causes & CUT:
        return ModelError(f"The connection to {model} was cut before its reply ended. Try again.")
    if not causes & REFUSED and status != 400:
        return ModelError(f"The reply of {model} could not be read: {said}")
    if status == 429:
        message = f"{model} is over its rate limit or quota. Wait, or raise it. It said: {said}"
        return ModelError(message, "quota", wait=_retry_after(error))
    if status == 404:
        return ModelError(f"The provider does not know {model}. Check LEANWALL_MODEL: {said}")
    if isinstance(status, int) and status >= 500:
        message = (
            f"The provider of {model} failed (HTTP {status}). Try again later. It said: {said}"
        )
        return ModelError(message, wait=_retry_after(error))
    return ModelError(f"{model} refused the request: {said}", is_bad_request=True)


def _causes(error: BaseException | None) -> Iterator[BaseException]:
    seen = set()
    while error is not None and id(error) not in seen:
        seen.add(id(error))
        yield error
        error = error.__cause__ or error.__context__


def _key_trouble(model: str, provider: str) -> str:
    if provider in CREDENTIALS:
        return f"{model} needs valid {CREDENTIALS[provider]}. Set them up and start again."
    variable = f"{provider.removesuffix('_chat').upper()}_API_KEY"
    problem = "refused the API key" if os.environ.get(variable) else "needs an API key"
    return f"{model} {problem}. Set {variable} to a valid key and start again."


def _body(error: BaseException) -> str:
    """The text of an error and its causes, one of which holds the provider's response body."""
    return "\n".join(map(str, _causes(error)))


def _providers_words(error: BaseException) -> str:
    if quoted := re.search(r'"message":\s*("(?:[^"\\\n]|\\["\\nt])*")', str(error)):
        return " ".join(redact(json.loads(quoted[1], strict=False)).split())[:300]
    first_line = redact(str(error)).strip().partition("\n")[0]
    return re.sub(r"^((litellm\.)?\w+(Error|Exception)\s*[:-]\s*)+", "", first_line)[:300]


def _retry_after(error: BaseException) -> float:
    for cause in _causes(error):
        headers = getattr(getattr(cause, "response", None), "headers", None) or {}
        if re.fullmatch(r"\d+(\.\d+)?", asked := headers.get("retry-after", "")):
            return float(asked)
    in_the_body = re.search(r'"retryDelay":\s*"(\d+(?:\.\d+)?)s"', _body(error))
    return float(in_the_body[1]) if in_the_body else 0
