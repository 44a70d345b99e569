"""The real openai client, against a real web process and its worker."""

import json
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from types import SimpleNamespace

import openai
import pytest

from course.endpoint.snippets import snippets
from tests.support.agents import TOOLS, user
from tests.support.provider import Provider, call, say
from tests.support.site import Site, wait_until


def count_then_answer(body):
    last = body["messages"][-1]
    return say(last["content"]) if last["role"] == "tool" else call("count_seats", room="Fjord")


@pytest.fixture(scope="module")
def served(tmp_path_factory):
    with (
        Provider() as provider,
        Site(tmp_path_factory.mktemp("site"), provider.environment) as site,
    ):
        provider.behaviour, owner, key = count_then_answer, site.client(), site.run("key")
        prices = {"name": "openai/scripted", "input_price": 0, "output_price": 1000}
        owner.post("/settings/models/", data={"add": "", **prices})
        client = openai.OpenAI(base_url=key["base_url"], api_key=key["key"], max_retries=0)
        yield SimpleNamespace(site=site, provider=provider, owner=owner, client=client)


def work_of(served):
    return served.owner.get("/my-work.json").json()


def calls_titled(served, title):
    return [run["calls"] for run in work_of(served)["agent_runs"] if run["title"] == title]


def test_the_pages_snippet_completes_a_run_with_tools(served, monkeypatch, capsys):
    monkeypatch.setenv("LEANWALL_KEY", served.client.api_key)
    exec(snippets(f"{served.site.url}/v1")[0].code, {})
    assert capsys.readouterr().out == "Fjord has 42 seats.\n"
    assert calls_titled(served, "How many seats does the room Fjord have?") == [2]
    assert [model.id for model in served.client.models.list()] == ["openai/scripted"]


def test_a_streamed_run_gives_the_same_replies(served):
    def streamed(messages):
        options = {"model": "default", "tools": TOOLS, "stream_options": {"include_usage": True}}
        with served.client.chat.completions.stream(messages=messages, **options) as stream:
            return stream.get_final_completion()

    first = streamed([user("Streamed")])
    (made,) = first.choices[0].message.tool_calls
    assert json.loads(made.function.arguments) == {"room": "Fjord"}
    assert (first.choices[0].finish_reason, first.usage.completion_tokens) == ("tool_calls", 20)
    result = {"role": "tool", "tool_call_id": made.id, "content": "Blåbær\n\ndata: 42"}
    last = streamed([user("Streamed"), first.choices[0].message, result])
    assert last.choices[0].message.content == result["content"]
    assert calls_titled(served, "Streamed") == [2]


def test_the_client_raises_its_own_errors(served):
    with pytest.raises(openai.AuthenticationError, match="unknown or revoked"):
        served.client.copy(api_key="no").chat.completions.create(model="a", messages=[user("Hi")])
    with pytest.raises(openai.NotFoundError, match=r"chat\.completions\.create"):
        served.client.responses.create(model="default", input="Hi")
    with pytest.raises(openai.APIStatusError, match="over the limit of 4 MB"):
        served.client.chat.completions.create(model="default", messages=[user("a" * 4_100_000)])


def test_waiting_calls_hold_no_page_and_are_metered_after_their_clients_hang_up(served):
    def hang_up(_):
        with pytest.raises(openai.APITimeoutError):
            served.client.chat.completions.create(
                model="default", messages=[user("Gone")], max_tokens=50, timeout=1.5
            )

    provider, charged = served.provider, len(work_of(served)["charges"])
    provider.received.clear()
    provider.open.clear()
    with ThreadPoolExecutor(6) as pool:
        calls = pool.map(hang_up, range(6))
        wait_until(lambda: len(provider.received) == 6)
        assert served.site.health["jobs"] == 0
        list(calls)
    provider.open.set()
    wait_until(lambda: calls_titled(served, "Gone") == [1] * 6)
    assert [each["dollars"] for each in work_of(served)["charges"][charged:]] == [0.02] * 6


def test_a_backup_holds_keys_and_runs(served, tmp_path):
    served.client.chat.completions.create(model="default", messages=[user("Kept")])
    served.site.run("backup", Path(tmp_path, "backup.zip"))
    restored = Site(tmp_path / "restored", served.provider.environment, options=["--no-worker"])
    restored.run("restore", Path(tmp_path, "backup.zip"))
    with restored:
        assert "Kept" in restored.client().get("/agent/").text
        assert served.client.copy(base_url=f"{restored.url}/v1").models.list().data
