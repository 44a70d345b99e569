"""Whole runs through litellm, against mocks that speak each provider's own format."""

import json
from contextlib import ExitStack
from dataclasses import replace

import pytest

from course.agent import gateway, loop
from course.agent.faults import ModelError
from course.agent.forks import fork, rewind
from course.agent.models import Model
from course.agent.prices import list_price
from course.agent.routes import missing_keys
from course.scenarios.editor.checker import names_to_mark
from course.wall.policy import Policy
from course.wall.transcript import Reply, Transcript
from course.wall.wire import Request
from tests.support import hosted
from tests.support.hosted import BOOKING, EMPTY, MALFORMED, RefusalError
from tests.support.runs import begin, finish, ready_to_book

CLAUDE, GEMINI = "anthropic/claude-sonnet-4-6", "gemini/gemini-3-flash-preview"
BEDROCK = "bedrock/us.anthropic.claude-sonnet-4-6"
PROVIDERS = {
    "deepseek/deepseek-v4-flash": hosted.DeepSeek,
    "openrouter/google/gemini-3-flash-preview": hosted.OpenRouter,
    "openrouter/anthropic/claude-sonnet-5": hosted.OpenRouter,
    "gemini-3-flash-preview": hosted.GeminiAsOpenAI,
    "groq/openai/gpt-oss-20b": hosted.Groq,
    "mistral/mistral-small-latest": hosted.Mistral,
    "ollama_chat/qwen3": hosted.Ollama,
    CLAUDE: hosted.Anthropic,
    GEMINI: hosted.Gemini,
    BEDROCK: hosted.Bedrock,
}
HELLO = Request([{"role": "user", "content": "Hello"}])

pytestmark = pytest.mark.usefixtures("no_back_off")


@pytest.fixture
def serve(monkeypatch):
    with ExitStack() as stack:

        def start(model, kind=None):
            server = stack.enter_context((kind or PROVIDERS.get(model, hosted.OpenAI))())
            for name, value in server.environment(model).items():
                monkeypatch.setenv(name, value)
            return server

        yield start


@pytest.mark.parametrize("model", PROVIDERS)
@pytest.mark.parametrize(
    "policy",
    [Policy(), Policy(place_last="task"), Policy(repeat_last="task"), Policy(tools=0)],
    ids=["plain", "task moved last", "task repeated", "no tools"],
)
def test_a_provider_refuses_nothing_that_a_policy_can_build(serve, model, policy):
    server = serve(model)
    state = finish(begin(arm=policy, model=model, pages=1))
    assert (server.refused, state.verdict.outcome) == ([], "passed"), state.verdict.reason
    stored = Transcript.from_json(json.loads(json.dumps(state.transcript.to_json())))
    assert all(it.request.digest == it.reply.request_digest for it in stored.iterations)
    assert "dummy" not in json.dumps(server.received)
    if policy.tools == 0:
        assert "get_pricing({})" in json.dumps(server.received[-1])


@pytest.mark.parametrize("model", [name for name in PROVIDERS if "openrouter/g" not in name])
def test_a_fork_of_another_models_run_is_accepted(serve, model):
    server = serve(model)
    server.steps = BOOKING[3:]
    before = rewind(loop.advance(ready_to_book(begin(model="embedded")), Reply("{}")), 4)
    state = finish(fork(before, replace(before.setup, model=Model(model)), {}, {}))
    assert (server.refused, state.verdict.outcome) == ([], "passed"), state.verdict.reason


def test_reasoning_and_signatures_go_back_as_they_came(serve):
    server = serve(model := "deepseek/deepseek-v4-flash")
    finish(begin(model=model))
    assert server.turns_in(server.received[1])[0]["reasoning_content"].endswith("search_venues.")
    server = serve(model := "gemini-3-flash-preview")
    finish(begin(model=model))
    assert "skip_thought" not in json.dumps(server.received)


@pytest.mark.parametrize("model", ["groq/openai/gpt-oss-20b", GEMINI, "ollama_chat/qwen3"])
def test_a_call_that_the_provider_rejects_is_the_models_malformed_call(serve, model):
    server = serve(model)
    server.steps = [MALFORMED] * 3
    verdict = finish(begin(model=model)).verdict
    assert (verdict.outcome, verdict.kind, len(server.received)) == ("failed", "malformed call", 3)
    server.steps = [MALFORMED, *BOOKING]
    assert finish(begin(model=model)).verdict.outcome == "passed"


def test_an_empty_end_of_turn_leaves_the_verdict_to_the_world(serve):
    server = serve(CLAUDE)
    state = loop.advance(begin("editor", model=CLAUDE), Reply("Format the names."))
    server.steps = [
        ("surround_with_tag", {"element_id": p["id"], "text": name, "tag": "b", "color": "blue"})
        for p, name in names_to_mark(state.world)
    ] + [EMPTY]
    assert finish(state).verdict.outcome == "passed"
    server.steps = [BOOKING[0], EMPTY]
    verdict = finish(begin(model=CLAUDE)).verdict
    assert (verdict.outcome, verdict.kind) == ("failed", "gave up")


def test_claude_is_asked_to_cache_and_its_cached_tokens_are_recorded_and_priced(serve):
    serve(CLAUDE)
    first, second, *_ = (it.reply for it in finish(begin(model=CLAUDE)).transcript.iterations)
    assert second.cached_tokens == first.cache_write_tokens > 0
    assert second.prompt_tokens == second.cached_tokens + second.cache_write_tokens + 3
    reading = 3 * 3 + 0.3 * second.cached_tokens + 3.75 * second.cache_write_tokens
    assert second.cost == pytest.approx((reading + 20 * 15) / 1e6)


def test_bedrock_is_asked_to_cache(serve):
    server = serve(BEDROCK)
    finish(begin(model=BEDROCK))
    assert "cachePoint" in json.dumps(server.received[-1]["messages"][-1])


def test_geminis_errors_are_read_from_their_bodies(serve):
    server = serve(GEMINI)
    details = [{"@type": "type.googleapis.com/google.rpc.RetryInfo", "retryDelay": "90s"}]
    server.steps = [RefusalError("You exceeded your quota.", 429, details=details)]
    with pytest.raises(ModelError, match="It said: You exceeded your quota") as raised:
        gateway.complete(Model(GEMINI), HELLO)
    assert (raised.value.wait, raised.value.may_be_billed) == (90, False)


@pytest.mark.parametrize(
    ("model", "status", "advice"),
    [
        (CLAUDE, 403, "no access to"),
        (BEDROCK, 403, "no access to"),
        (CLAUDE, 401, "ANTHROPIC_API_KEY"),
        (BEDROCK, 401, "AWS credentials"),
    ],
)
def test_a_refusal_names_what_to_mend(serve, model, status, advice):
    serve(model).steps = [RefusalError("Not for you.", status)]
    with pytest.raises(ModelError, match=advice) as raised:
        gateway.complete(Model(model), HELLO)
    assert not raised.value.may_be_billed


def test_ollama_needs_no_variable():
    assert missing_keys(Model("ollama_chat/qwen3")) == []
    assert missing_keys(Model(CLAUDE)) != []


@pytest.mark.parametrize(
    "name",
    [
        BEDROCK,
        "bedrock/converse/us.anthropic.claude-sonnet-4-6",
        "vertex_ai/gemini-3.1-flash-lite",
        "vertex_ai/claude-sonnet-4-6",
        "cohere/command-r-08-2024",
        "cohere_chat/command-r-08-2024",
    ],
)
def test_a_price_is_found_under_a_providers_longer_name(name):
    assert list_price(Model(name)).input > 0


@pytest.mark.parametrize(
    ("typed", "sent"),
    [
        ("claude-sonnet-4-6", "claude-sonnet-4-6"),
        ("meta-llama/Llama-4", "meta-llama/Llama-4"),
        ("openai/openai/gpt-oss-20b", "openai/gpt-oss-20b"),
    ],
)
def test_the_sites_address_gets_the_name_as_typed_in_openais_format(serve, typed, sent):
    server = serve(typed)
    assert finish(begin(model=typed)).verdict.outcome == "passed"
    assert {body["model"] for body in server.received} == {sent}
    assert "cache_control" not in json.dumps(server.received)


def test_another_allowed_model_goes_to_its_own_provider_and_its_key_with_it(serve, monkeypatch):
    elsewhere, campus = serve("openai/gpt-4o-mini"), serve("campus-model")
    monkeypatch.setenv("OPENAI_BASE_URL", f"{elsewhere.url}/v1")
    allowed = [Model("campus-model"), Model("openai/gpt-4o-mini")]
    for model in allowed:
        gateway.attempt(model, HELLO, lambda: False, allowed)
    assert [body["model"] for body in campus.received] == ["campus-model"]
    assert "placeholder-key" in json.dumps(elsewhere.headers)
    assert "placeholder-key" not in json.dumps(campus.headers)

    monkeypatch.setenv("LEANWALL_API_KEY", "the-campus-key")
    gateway.attempt(allowed[0], HELLO, lambda: False, allowed)
    assert "the-campus-key" in json.dumps(campus.headers[-1])
