"""Telling an open page that its lesson's file was saved."""

import json

from course.catalogue.cache import course
from course.live.models import Topic

PREFIX = "lesson"


def topic(name: str) -> Topic:
    """The topic for a lesson's edits. It needs no row, as each web process reads its own files."""
    now = course()
    state = {"edition": now.editions.get(name.partition(".")[2])}
    return Topic(name=name, version=now.generation, state=json.dumps(state))
