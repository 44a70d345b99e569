"""Turning a provider's exceptions into one sentence with the cause and the fix."""

import os
import re
from collections.abc import Iterator
from typing import Literal

from course.errors import LeanwallError

Kind = Literal["provider", "window", "quota", "time", "cancelled"]
SECRET_NAME = re.compile(r"KEY|TOKEN|SECRET|PASSWORD")
KEY_SHAPE = re.compile(r"\b(?:sk|gsk|xai|hf)[-_][\w*-]{8,}")
TOO_LONG = re.compile(r"context (size|length|window)|prompt is too long", re.IGNORECASE)
# By name, because litellm lets through the exceptions of three HTTP libraries.
UNREACHABLE = {"ConnectError", "ClientConnectorError", "ConnectTimeout"}
TIMED_OUT = {"Timeout", "TimeoutError"}
CUT = {"RemoteProtocolError", "ReadError", "ClientPayloadError", "ServerDisconnectedError"}


class ModelError(LeanwallError):
    def __init__(
        self,
        message: str,
        kind: Kind = "provider",
        *,
        wait: float | None = None,
        may_be_billed: bool = True,
    ) -> None:
        """`wait` is set if trying again may help: the seconds the provider asked for, or 0."""
        super().__init__(redact(message))
        self.kind, self.wait, self.may_be_billed = kind, wait, may_be_billed


def redact(text: str) -> str:
    """Providers quote a rejected key back, and what they say goes on pages and into records."""
    for name, value in os.environ.items():
        if len(value) >= 8 and SECRET_NAME.search(name):
            text = text.replace(value, "[key]")
    return KEY_SHAPE.sub("[key]", text)


def diagnose(error: BaseException, model: str, provider: str) -> ModelError:
    causes = {type(cause).__name__ for cause in _causes(error)}
    fault = _explain(error, causes, model, provider)
    # A provider that answered with a refusal charges nothing. One we lost touch with may.
    fault.may_be_billed = not causes & UNREACHABLE and bool(causes & (TIMED_OUT | CUT))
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
    if status in (401, 403) or "AuthenticationError" in causes or "api_key" in said:
        variable = f"{provider.upper()}_API_KEY"
        problem = "refused the API key" if os.environ.get(variable) else "needs an API key"
        return ModelError(f"{model} {problem}. Set {variable} to a valid key and start again.")
    if causes & UNREACHABLE:
        return ModelError(
            f"Cannot reach the server for {model}. Check that it is running, and that "
            "LEANWALL_API_BASE and the network are right."
        )
    if causes & TIMED_OUT or status == 408:
        return ModelError(f"{model} timed out. Try again, or choose a faster model.", wait=0)
    if causes & CUT:
        return ModelError(f"The connection to {model} was cut before its reply ended. Try again.")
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
    return ModelError(f"{model} refused the request: {said}")


def _causes(error: BaseException | None) -> Iterator[BaseException]:
    seen = set()
    while error is not None and id(error) not in seen:
        seen.add(id(error))
        yield error
        error = error.__cause__ or error.__context__


def _providers_words(error: BaseException) -> str:
    first_line = redact(str(error)).strip().partition("\n")[0]
    return re.sub(r"^((litellm\.)?\w+(Error|Exception)\s*[:-]\s*)+", "", first_line)[:300]


def _retry_after(error: BaseException) -> float:
    for cause in _causes(error):
        headers = getattr(getattr(cause, "response", None), "headers", None) or {}
        if re.fullmatch(r"\d+(\.\d+)?", asked := headers.get("retry-after", "")):
            return float(asked)
    return 0
