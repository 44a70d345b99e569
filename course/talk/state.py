"""The small state that every device in a talk is sent: the step, the blackout and the overlay."""

import json

from course.live.topics import publish_state
from course.talk.models import Talk
from course.wall.wire import Json


def state_of(talk: Talk) -> Json:
    return {
        "revision": talk.revision,
        "step": talk.step,
        "dark": talk.is_dark,
        "overlay": f"{talk.overlay}:{talk.subject}:{talk.page}" if talk.overlay else "",
        "panels": talk.panels,
        "ended": talk.ended_at is not None,
    }


def save_and_publish(talk: Talk) -> None:
    """Save a changed talk, and send its new state to every device."""
    talk.revision += 1
    talk.save()
    publish_state(talk.topic, talk.revision, json.dumps(state_of(talk)))
