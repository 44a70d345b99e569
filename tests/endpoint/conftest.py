import pytest

from tests.support.agents import Agent


@pytest.fixture
def agent(room, provider):
    return Agent(room.student.user, provider)
