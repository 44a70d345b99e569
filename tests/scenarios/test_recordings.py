import pytest

from course.agent import loop
from course.scenarios.recordings import recordings


@pytest.mark.parametrize("name", recordings())
def test_a_recording_says_what_it_is_and_holds_the_requests_that_were_sent(name):
    transcript = recordings()[name].state.transcript
    assert transcript.origin.kind == "recorded"
    assert transcript.origin.model == "SmolLM3-3B Q4_0"
    assert transcript.origin.date
    for iteration in transcript.iterations:
        assert iteration.request.digest == iteration.reply.request_digest
        assert iteration.reply.model == transcript.origin.model


@pytest.mark.parametrize("name", recordings())
def test_a_recording_is_of_the_scenario_as_it_stands(name):
    """If this fails, a scenario has changed: run `leanwall record`."""
    recorded = recordings()[name].state
    state = loop.start(recorded.setup)
    for iteration in recorded.transcript.iterations:
        assert loop.prepare(state) == iteration.request
        state = loop.advance(state, iteration.reply)
    assert state.verdict == recorded.verdict
