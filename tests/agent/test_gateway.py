import json
import socket
import time

import pytest

from course.agent import gateway
from course.agent.faults import ModelError
from course.agent.models import Model
from course.wall.transcript import Transcript
from course.wall.wire import Request
from tests.support.provider import CUT, KEY, Fault, say
from tests.support.runs import begin, finish

MODEL = Model("openai/scripted")
HELLO = Request([{"role": "user", "content": "Hello"}])

pytestmark = pytest.mark.usefixtures("no_back_off")


@pytest.mark.parametrize("arm", ["crowded", "lean", "lean+filter"])
def test_the_stored_request_is_what_the_server_received(provider, arm):
    stored = json.dumps(finish(begin(arm=arm)).transcript.to_json())
    iterations = Transcript.from_json(json.loads(stored)).iterations
    assert len(iterations) == 4
    for iteration, received in zip(iterations, provider.received, strict=True):
        request = iteration.request
        recorded = {"messages": request.messages, "tools": request.tools, **request.parameters}
        assert received == {"model": "scripted", **recorded}
        assert iteration.reply.request_digest == request.digest


def test_the_reply_is_kept_whole_with_its_reasoning(provider):
    provider.script = [say("Hi") | {"reasoning_content": "They greeted me."}]
    reply = gateway.complete(MODEL, HELLO)
    assert (reply.text, reply.reasoning) == ("Hi", "They greeted me.")
    assert reply.raw["usage"]["completion_tokens"] == 20


def test_an_unknown_price_is_unknown_and_a_known_one_is_charged(provider):
    provider.behaviour = lambda body: say("Hi")
    assert gateway.complete(MODEL, HELLO).cost is None
    assert gateway.complete(Model("openai/gpt-4o-mini"), HELLO).cost > 0


def test_a_cost_that_the_server_reports_is_recorded(provider):
    provider.script = [say("Hi")]
    provider.headers_to_send = {"x-litellm-response-cost": "0.25"}
    assert gateway.complete(MODEL, HELLO).cost == 0.25


def test_a_local_server_needs_neither_a_key_nor_a_provider_prefix(provider, monkeypatch):
    monkeypatch.delenv("OPENAI_API_KEY")
    provider.script = [say("Hi")]
    assert gateway.complete(Model("my-own-model"), HELLO).text == "Hi"


@pytest.mark.parametrize("status", [429, 500, 502, 503, 408])
def test_a_passing_fault_is_retried(provider, status):
    provider.script = [Fault(status), Fault(status), say("Hi")]
    assert gateway.complete(MODEL, HELLO).text == "Hi"


def test_a_time_out_is_retried(provider, monkeypatch):
    def slow_at_first(body):
        time.sleep(2 if len(provider.received) == 1 else 0)
        return say("Hi")

    monkeypatch.setattr(gateway, "HOSTED_TIMEOUT", 1)
    provider.behaviour = slow_at_first
    assert gateway.complete(MODEL, HELLO).text == "Hi"
    assert len(provider.received) >= 2


def test_a_wait_the_provider_asks_for_is_read_and_a_long_one_is_not_sat_out(provider):
    provider.script = [Fault(429, headers={"Retry-After": 3600})]
    with pytest.raises(ModelError) as raised:
        gateway.complete(MODEL, HELLO)
    assert (raised.value.wait, len(provider.received)) == (3600, 1)


@pytest.mark.parametrize(
    ("answer", "tries", "kind", "reason"),
    [
        (Fault(401, f"Incorrect API key: {KEY}"), 1, "provider", "Set OPENAI_API_KEY"),
        (Fault(400, f"Bad request for {KEY}"), 1, "provider", "refused the request"),
        (Fault(404, "No such model"), 1, "provider", "Check LEANWALL_MODEL"),
        (Fault(429, "Quota exceeded"), 4, "quota", "rate limit or quota"),
        (Fault(500), 4, "provider", "HTTP 500"),
        (Fault(400, "This model's maximum context length is 99"), 1, "window", "the window"),
        (say(""), 1, "provider", "empty reply"),
        (CUT, 1, "provider", "was cut"),
    ],
)
def test_a_fault_ends_the_run_as_an_error_with_its_cause(provider, answer, tries, kind, reason):
    provider.behaviour = lambda body: answer
    state = finish(begin())
    assert (state.verdict.outcome, state.verdict.kind) == ("error", kind)
    assert reason in state.verdict.reason
    assert len(provider.received) == tries
    assert KEY not in json.dumps(state.to_json())


def test_a_provider_that_silently_shortens_the_wall_is_caught(provider):
    provider.window = 512
    verdict = finish(begin(arm="crowded", pages=9)).verdict
    assert (verdict.outcome, verdict.kind) == ("error", "window")
    assert "read 512 tokens" in verdict.reason


def test_an_unreachable_server_is_named_as_such(monkeypatch):
    with socket.socket() as reserved:
        reserved.bind(("127.0.0.1", 0))
        monkeypatch.setenv("LEANWALL_API_BASE", f"http://127.0.0.1:{reserved.getsockname()[1]}")
        with pytest.raises(ModelError, match=r"Cannot reach the server.*LEANWALL_API_BASE"):
            gateway.complete(MODEL, HELLO)


def test_a_name_with_no_provider_says_what_a_name_looks_like():
    with pytest.raises(ModelError, match='Unknown model "nonesuch"'):
        gateway.complete(Model("nonesuch"), HELLO)


def test_cancelling_does_not_wait_for_the_reply(provider):
    provider.open.clear()
    with pytest.raises(ModelError) as raised:
        gateway.complete(MODEL, HELLO, cancelled=lambda: bool(provider.received))
    assert raised.value.kind == "cancelled"


def test_a_file_that_is_no_model_says_so(tmp_path):
    (file := tmp_path / "broken.gguf").write_bytes(b"not a model")
    with pytest.raises(ModelError, match=r"broken\.gguf did not load"):
        gateway.complete(Model(str(file)), HELLO)
