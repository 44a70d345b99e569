"""Telling an open page that its lesson's file was saved."""

import json

from course.catalogue.cache import course
from course.live.models import Topic

PREFIX = "lesson"


def topic(name: str) -> Topic:
    """Each web process reads its own files, so this needs no row."""
    now = course()
    state = {"edition": now.editions.get(name.partition(".")[2])}
    return Topic(name=name, version=now.generation, state=json.dumps(state))
