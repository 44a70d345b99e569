"""One run on a real, very small model: download, conversion, llama.cpp, litellm and the loop."""

import os

import pytest

from course.agent import gateway, loop
from course.agent.embedded import download
from course.agent.embedded.host import HOST
from course.agent.faults import ModelError
from course.agent.models import Model
from course.wall.wire import Request
from tests.support.runs import begin

MODEL = Model("embedded-tiny")

pytestmark = pytest.mark.skipif(
    not os.environ.get("LEANWALL_TEST_MODELS"),
    reason="downloads 0.3 GB; set LEANWALL_TEST_MODELS to a folder for it",
)


@pytest.fixture(scope="module", autouse=True)
def downloaded():
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("LEANWALL_MODELS", os.environ["LEANWALL_TEST_MODELS"])
        try:
            download.pull(MODEL.weights, lambda *progress: None)
        except download.HubRefusedError as refusal:
            pytest.skip(str(refusal))
        yield
        HOST.stop()


def ask(text):
    parameters = {"temperature": 0, "max_tokens": 16}
    return gateway.complete(MODEL, Request([{"role": "user", "content": text}], [], parameters))


def test_the_converted_model_still_knows_things():
    assert "Paris" in ask("What is the capital of France?").text


def test_a_run_reaches_a_verdict():
    *_, state = loop.run(begin(model=MODEL.name), lambda request: gateway.complete(MODEL, request))
    assert state.verdict.outcome in ("passed", "failed"), state.verdict.reason
    first = state.transcript.iterations[0]
    assert first.reply.prompt_tokens >= first.wall.tokens
    assert first.reply.raw["model"] == MODEL.title
    assert state.transcript.origin.model == f"{MODEL.title} Q8_0"


def test_a_wall_larger_than_the_window_is_an_error_that_says_so():
    with pytest.raises(ModelError, match="larger than the window"):
        ask("brick " * 9000)


def test_a_model_that_died_is_started_again():
    ask("Hello")
    HOST._child.kill()
    assert ask("Hello").text
