import pytest

from tests.support.talks import give_talk


@pytest.fixture
def talk(room):
    return give_talk(room)
