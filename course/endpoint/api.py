"""The rest of OpenAI's routes. They take a key and no cookie, so they need no CSRF check."""

import json

from asgiref.sync import async_to_sync
from django.http import HttpRequest, HttpResponse
from django.views.decorators.csrf import csrf_exempt

from course.endpoint import keys, offer
from course.endpoint.errors import Answer, ApiError, error_answer
from course.endpoint.relay import PATH, relay
from course.metering.allowed import models_for

USE_CHAT = (
    "This site has chat completions, and not the Responses API. With the OpenAI Agents SDK, use "
    'OpenAIChatCompletionsModel. With pydantic-ai, use OpenAIChatModel or "openai-chat:MODEL". '
    "With LangChain, pass use_responses_api=False. With the openai client, call "
    "client.chat.completions.create. The site's /agent/ page has a snippet for each."
)


@csrf_exempt
def completions(request: HttpRequest) -> HttpResponse:
    """Stands in for `relay.with_endpoint` under `runserver`, which has no ASGI."""
    if request.method != "POST":
        return _refusal(405, "method_not_allowed", f"Send a POST to {PATH}.")

    async def read_body() -> bytes:
        return request.body

    return _response(async_to_sync(relay)(request.headers, read_body))


@csrf_exempt
def models(request: HttpRequest) -> HttpResponse:
    try:
        owner = keys.authenticate(request.headers.get("Authorization", "")).owner
        names = [offer.name_of(model) for model in models_for(owner) if model.is_present]
    except Exception as error:
        return _response(error_answer(error))
    data = [{"id": n, "object": "model", "created": 0, "owned_by": "leanwall"} for n in names]
    return _response(Answer(json.dumps({"object": "list", "data": data})))


@csrf_exempt
def responses(request: HttpRequest) -> HttpResponse:
    return _refusal(404, "unsupported_endpoint", USE_CHAT)


@csrf_exempt
def unknown(request: HttpRequest) -> HttpResponse:
    message = f"This site has only POST {PATH} and GET /v1/models. A base URL must end in /v1."
    return _refusal(404, "unknown_url", message)


def _refusal(status: int, code: str, message: str) -> HttpResponse:
    return _response(error_answer(ApiError(status, code, message)))


def _response(answer: Answer) -> HttpResponse:
    return HttpResponse(answer.body, answer.content_type, answer.status, headers=answer.headers)
