"""What the endpoint answers with, and its errors in OpenAI's shape."""

import json
import logging
from dataclasses import dataclass, field

from course.agent.faults import ModelError
from course.jobs.direct import NoWorkerError
from course.lib.errors import BadInputError, LeanwallError
from course.site.log_format import is_outage

TYPES = {401: "authentication_error", 403: "permission_error"}
logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class Answer:
    body: str
    status: int = 200
    content_type: str = "application/json"
    headers: dict[str, str] = field(default_factory=dict)


class ApiError(LeanwallError):
    def __init__(self, status: int, code: str, message: str, param: str | None = None) -> None:
        super().__init__(message)
        self.status, self.code, self.param = status, code, param


def error_answer(error: Exception) -> Answer:
    known = _as_api_error(error)
    usual = "server_error" if known.status >= 500 else "invalid_request_error"
    kind = known.code if known.status == 429 else TYPES.get(known.status, usual)
    detail = {"message": str(known), "type": kind, "param": known.param, "code": known.code}
    # OpenAI's clients retry every 429 and 5xx unless told not to, and the gateway already has.
    headers = {"x-should-retry": "true" if known.status == 503 else "false"}
    if known.status == 401:
        headers["www-authenticate"] = "Bearer"
    return Answer(json.dumps({"error": detail}), known.status, headers=headers)


def _as_api_error(error: Exception) -> ApiError:
    if isinstance(error, ApiError):
        return error
    if isinstance(error, ModelError):
        return _from_the_gateway(error)
    if isinstance(error, BadInputError):
        return ApiError(400, "invalid_request", str(error))
    if isinstance(error, NoWorkerError):
        return ApiError(503, "no_worker", str(error))
    logger.error("A call to the endpoint broke", exc_info=error)
    if is_outage(error):
        return ApiError(503, "database_unavailable", "The site cannot use its database just now.")
    return ApiError(500, "server_error", "The call broke. The server's log has the details.")


def _from_the_gateway(fault: ModelError) -> ApiError:
    if fault.kind == "window":
        return ApiError(400, "context_length_exceeded", str(fault), "messages")
    if fault.kind == "quota":
        code = "insufficient_quota" if fault.wait is None else "rate_limit_exceeded"
        return ApiError(429, code, str(fault))
    if fault.is_bad_request:
        return ApiError(400, "refused_by_provider", str(fault))
    return ApiError(502, "provider_error", str(fault))
