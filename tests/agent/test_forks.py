from dataclasses import replace

import pytest

from course.agent import loop
from course.agent.forks import fork, rewind
from course.agent.models import Model
from course.wall.meter import measure
from tests.support.runs import act, begin, ready_to_book


def finished(**options):
    ready = ready_to_book(begin(**options))
    return ready, act(ready, "book_venue", venue="V1", date=ready.world["date"])


def forked(state, actions=None, texts=None):
    before = rewind(state, 4)
    return fork(before, before.setup, actions or {}, texts or {})


@pytest.mark.parametrize("model", ["openai/scripted", "embedded"])
def test_an_unchanged_fork_sends_the_same_request_from_the_same_world(model):
    ready, done = finished(model=model)
    assert forked(done).world == ready.world
    assert loop.prepare(forked(done)) == loop.prepare(ready)
    assert rewind(done, 1).world == begin().world


def test_a_removed_block_shows_as_missing_and_a_later_fork_can_restore_it():
    state = act(forked(finished()[1], {"result-1": "remove"}), "book_venue", venue="V1", date="x")
    assert len(measure(state.transcript, state.transcript.iterations[0]).missing) == 6
    before = rewind(state, 1)
    restored = fork(before, before.setup, {"result-1": "restore"}, {})
    assert "Catering:" in loop.next_iteration(restored).wall.text


def test_even_the_pinned_task_can_be_removed_moved_or_edited():
    done = finished()[1]

    def wall(**changes):
        return loop.next_iteration(forked(done, **changes)).wall

    assert "Two speakers" not in wall(actions={"task": "remove"}).text
    assert wall(actions={"task": "move"}).placements[-1].block.id == "task"
    assert "No stairs!" in wall(texts={"task": "No stairs!"}).text


def test_a_fork_on_another_model_speaks_that_models_protocol():
    before = rewind(finished(model="embedded")[1], 4)
    hosted = fork(before, replace(before.setup, model=Model("openai/scripted")), {}, {})
    assert loop.prepare(hosted) == loop.prepare(finished()[0])
