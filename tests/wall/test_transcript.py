import json

import pytest

from course.errors import BadInputError
from course.wall.transcript import Transcript
from course.wall.turns import Turn, script


def chat(exchanges):
    return script("", [Turn(role, "word " * 20) for role in ("user", "assistant") * exchanges])


def test_storage_grows_with_the_length_of_a_run_and_not_its_square():
    short, long = (len(json.dumps(chat(exchanges).to_json())) for exchanges in (20, 200))
    assert long < 11 * short


def test_a_transcript_comes_back_equal():
    assert Transcript.from_json(json.loads(json.dumps(chat(5).to_json()))) == chat(5)


def test_a_newer_format_is_refused():
    with pytest.raises(BadInputError, match="Upgrade"):
        Transcript.from_json(chat(1).to_json() | {"format": 99})
