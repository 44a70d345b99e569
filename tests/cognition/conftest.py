import json
import re
from types import SimpleNamespace

import pytest

from course.cognition.models import Notebook
from course.cognition.tasks import run_now
from tests.support.classes import hand_in, person
from tests.support.provider import say

MISTAKEN = (
    "The window overflowed, said Pat Placeholder (pat@example.edu), with a purple zebra inside.",
    "Its window overflowed.",
    "A small window that overflowed.",
    "It overflowed the window.",
)
OTHERS = ("The worked answer.", "No idea.", "A bug.")


def reply(reading="They think that the window was full.", cites=("E1",), verdict="different"):
    return say(json.dumps({"reading": reading, "cites": list(cites), "verdict": verdict}))


def sensible(body):
    return reply(cites=re.findall(r"\[([ET]\d+)\]", json.dumps(body["messages"]))[-1:])


@pytest.fixture
def mind(room, provider, tmp_path, monkeypatch):
    """A class in which four students share a mistake, and a model that may read their work."""
    monkeypatch.setenv("LEANWALL_DATA", str(tmp_path / "data"))
    provider.behaviour = sensible
    Notebook.objects.create(cohort=room.cohort, allows_hosted=True)
    students = [room.student, *(person(f"s{n}", room.cohort) for n in range(6))]
    work = [hand_in(who, text=text) for who, text in zip(students, MISTAKEN + OTHERS, strict=True)]
    return SimpleNamespace(
        students=students,
        mistaken={f"submission:{submission.id}" for submission in work[:4]},
        think=lambda task="cognition_cycle": run_now(task, room.cohort),
        reply=reply,
        last_wall=lambda: json.dumps(provider.received[-1]["messages"]),
    )
