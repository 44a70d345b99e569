"""What a call may ask for, what the model is sent, and what it costs."""

import json

import pytest

from course.classroom.models import User
from course.endpoint.models import AgentRun
from course.metering.models import Allowance, AllowedModel, Charge
from tests.support import hosted
from tests.support.agents import ROOM, TOOLS, Agent, results_for, user
from tests.support.provider import KEY, Fault, call, say


def test_the_model_is_sent_the_clients_call_and_the_client_gets_the_reply(agent, provider):
    words = "Bl\u00e5b\u00e6r \0 <b>, hf_hub_download_url"
    messages = [{"role": "system", "content": "Be brief."}, user(words)]
    options = {"temperature": 0.5, "stop": ["END"], "tool_choice": "required", "tools": TOOLS}
    assert agent.ask(messages, say(words), n=1, user="pat", **options) == say(words)
    sent = {"model": "scripted", "messages": messages, "max_tokens": 4096, **options}
    assert provider.received == [sent]


@pytest.mark.parametrize(
    ("fields", "sent"),
    [({}, 100), ({"max_tokens": 5}, 5), ({"max_completion_tokens": 10**6}, 100)],
)
def test_a_reply_is_held_to_the_owners_cap(agent, provider, fields, sent):
    Allowance.objects.create(id=1, output_tokens=100)
    agent.ask("Hello", **fields)
    assert provider.received[0]["max_tokens"] == sent


def test_calls_are_charged_to_the_class_until_the_cap_refuses_them(room, agent, provider):
    AllowedModel.objects.create(name="openai/scripted", input_price=0, output_price=10_000)
    Allowance.objects.create(id=1, per_student=1.1, output_tokens=100)
    agent.ask("Hello")
    charge = Charge.objects.get()
    assert (charge.user, charge.cohort) == (room.student.user, room.cohort)
    assert charge.dollars == pytest.approx(0.2)

    response = agent.post({"model": "default", "messages": [user("Again")]})
    assert (response.status_code, response["x-should-retry"]) == (429, "false")
    assert response.json()["error"]["code"] == "insufficient_quota"
    assert len(provider.received) == 1


def test_only_allowed_models_are_listed_or_called(agent, provider, client):
    for name in ("openai/first", "openai/second"):
        AllowedModel.objects.create(name=name)
    listed = client.get("/v1/models", headers={"Authorization": f"Bearer {agent.key}"}).json()
    assert [model["id"] for model in listed["data"]] == ["openai/first", "openai/second"]
    status, error = agent.error(model="openai/scripted")
    assert (status, error["code"]) == (404, "model_not_found")
    assert "openai/first, openai/second" in error["message"]
    assert provider.received == []


def test_someone_in_no_class_cannot_spend(db, provider):
    AllowedModel.objects.create(name="openai/scripted", input_price=1, output_price=1)
    status, error = Agent(User.objects.create(username="passing"), provider).error()
    assert (status, error["type"]) == (403, "permission_error")


def test_a_field_that_would_redirect_the_call_or_fetch_something_is_refused(agent, provider):
    image = {"type": "image_url", "image_url": {"url": f"{provider.url}/a.png"}}
    schema = {"$ref": f"{provider.url}/schema.json"}
    refused = {
        "api_base": {"api_base": provider.url},
        "api_key": {"api_key": "other"},
        "mock_response": {"mock_response": "Hi"},
        "n": {"n": 2},
        "messages.0.content": {"messages": [user([image])]},
        "messages.0.role": {"messages": [{"role": "robot", "content": "Hi"}]},
        "messages.0": {"messages": [{"role": "tool", "content": "42"}]},
        "messages": {"messages": [user("")]},
        "max_tokens": {"max_tokens": -1},
        "tools.0.function.parameters": {
            "tools": [{"type": "function", "function": {"name": "a", "parameters": schema}}]
        },
    }
    for param, fields in refused.items():
        status, error = agent.error(**fields)
        assert (status, error["param"], error["type"]) == (400, param, "invalid_request_error")
    assert provider.received == []


@pytest.mark.parametrize("body", [b"", b"[]", b"{", b"\xff\xfe{}", b"[" * 5000], ids=range(5))
def test_a_body_that_is_not_a_json_object_is_named_as_such(agent, body):
    assert agent.post(body).json()["error"]["code"] == "invalid_json"


@pytest.mark.parametrize(
    ("fault", "status", "code"),
    [
        (Fault(400, "This model's maximum context length is 8"), 400, "context_length_exceeded"),
        (Fault(400, "Bad temperature"), 400, "refused_by_provider"),
        (Fault(401, f"Incorrect key {KEY}"), 502, "provider_error"),
        (Fault(429, headers={"Retry-After": 600}), 429, "rate_limit_exceeded"),
    ],
)
def test_a_providers_fault_comes_in_openais_shape(agent, provider, fault, status, code):
    provider.script = [fault]
    found, error = agent.error()
    assert (found, error["code"]) == (status, code)
    assert set(error) == {"message", "type", "param", "code"}
    assert KEY not in error["message"]


def test_other_routes_name_the_fix(agent):
    fixes = {"/v1/responses": "OpenAIChatCompletionsModel", "/chat/completions": "end in /v1"}
    for path, fix in fixes.items():
        assert fix in agent.post({}, path).json()["error"]["message"]


@pytest.mark.parametrize(
    ("model", "kind"),
    [
        ("anthropic/claude-sonnet-4-6", hosted.Anthropic),
        ("deepseek/deepseek-v4-flash", hosted.DeepSeek),
        ("gemini-3-flash-preview", hosted.GeminiAsOpenAI),
        ("mistral/mistral-small-latest", hosted.Mistral),
    ],
)
def test_a_plain_client_satisfies_a_provider_with_rules_of_its_own(room, monkeypatch, model, kind):
    with kind() as server:
        for name, value in server.environment(model).items():
            monkeypatch.setenv(name, value)
        agent, messages = Agent(room.student.user, server), [user("Book a venue")]
        for tool, _ in hosted.BOOKING[:3]:
            response = agent.post({"model": model, "messages": messages, "tools": TOOLS})
            calls = response.json()["choices"][0]["message"]["tool_calls"]
            assert calls[0]["function"]["name"] == tool
            messages.append({"role": "assistant", "tool_calls": calls})
            messages += results_for(messages[-1])
    iterations = AgentRun.objects.get().stored.transcript.iterations
    assert [it.request.digest for it in iterations] == [
        it.reply.request_digest for it in iterations
    ]


def test_the_embedded_model_calls_tools_through_its_constrained_reply(room, local_model):
    agent, messages = Agent(room.student.user, local_model), [user("Seats in Fjord?")]
    decided = json.dumps({"tool": "count_seats", "arguments": {"room": "Fjord"}})
    first = agent.ask(messages, say(decided), tools=TOOLS, tool_choice="required")
    assert (
        first["tool_calls"][0]["function"]
        == call("count_seats", room="Fjord")["tool_calls"][0]["function"]
    )
    words = say(json.dumps({"tool": "say", "arguments": {"text": "It has 42."}}))
    messages += [first, *results_for(first)]
    assert agent.ask(messages, words, tools=TOOLS) == say("It has 42.")

    schemas = [body["response_format"]["json_schema"]["schema"] for body in local_model.received]
    choices = [[o["properties"]["tool"]["const"] for o in schema["anyOf"]] for schema in schemas]
    assert choices == [["count_seats"], ["count_seats", "say"]]
    assert ROOM in schemas[0]["$defs"].values()
    last = AgentRun.objects.get().stored.transcript.iterations[-1]
    assert last.request.messages == local_model.received[-1]["messages"]
    assert "Result of count_seats: 42 seats" in last.request.messages[-1]["content"]


def test_the_embedded_model_refuses_what_it_cannot_constrain(room, local_model):
    agent = Agent(room.student.user, local_model)
    status, error = agent.error(tools=TOOLS, response_format={"type": "json_object"})
    assert (status, error["param"]) == (400, "response_format")
    status, error = agent.error(tools=[{"type": "function", "function": {"name": "say"}}])
    assert status == 400 and "another name" in error["message"]
