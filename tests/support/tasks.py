"""Filling in the task editor, and a scripted model that answers its task."""

import json

from course.experiments.models import SavedTask
from course.lab.models import Trial
from tests.support.provider import call
from tests.support.runs import work_off_the_queue

TOOL = '''def failures(material):
    """List the commits that fail."""
    return [line for line in material if "fail" in line]
'''
FILLED = {
    "title": "The broken build",
    "question": "Which commit first broke the build?",
    "options": "c41\nc42\nc43",
    "answer": "c42",
    "needed": "c41: tests pass\nc42: 3 tests fail",
    "extraneous": "\n".join(f"NOISE {n}: the cache was warm, and nothing else." for n in range(9)),
    "tool": TOOL,
    "seeds": "6",
}


def misled_by_noise(body):
    """Calls the task's tool if it has one, and is right unless extraneous lines are on the wall."""
    wall = json.dumps(body["messages"])
    names = [tool["function"]["name"] for tool in body["tools"]]
    if names[0] != "answer" and body["messages"][-1]["role"] != "tool":
        return call(names[0])
    return call("answer", answer="c42" if "3 tests" in wall and "NOISE" not in wall else "c41")


def start_task(who, **fields):
    return SavedTask.objects.get(id=who.post("/tasks/new/", fields).url.split("/")[2])


def press(who, saved, part="", **fields):
    page = {"author": who.user.id, "writer": "tab", "revision": 1}
    return who.post(saved.get_absolute_url() + part, page | FILLED | fields)


def run_experiment(who, provider, saved=None, **fields):
    provider.behaviour = misled_by_noise
    address = press(who, saved or start_task(who), run="", estimated=10**6, **fields).url
    work_off_the_queue()
    return Trial.objects.get(id=address.split("/")[2])
