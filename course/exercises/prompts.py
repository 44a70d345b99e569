"""An exercise as plain data, which a submission and a class's assignment each keep a copy of."""

import json
from dataclasses import asdict
from functools import lru_cache

from course.catalogue.cache import course
from course.lib.digests import digest
from course.markup.lesson import Exercise, Lesson, html_of
from course.wall.wire import Json


def prompt_of(lesson: Lesson, exercise: Exercise) -> Json:
    """An exercise as JSON. Its `key` is the answer, which must not be sent with the rest."""
    rubric = [asdict(criterion) for criterion in exercise.rubric]
    tests = {"tests": exercise.assessment.version} if exercise.assessment else {}
    return {
        "kind": exercise.kind,
        "lesson": lesson.title,
        "title": exercise.title,
        "html": html_of(exercise.body),
        "code": exercise.code,
        "points": exercise.points,
        "rubric": rubric or [{"text": "Overall", "points": exercise.points}],
        "key": {
            "worked": html_of(exercise.answer),
            "right": [choice.text for choice in exercise.choices if choice.is_right],
            "options": [choice.text for choice in exercise.choices],
            **tests,
        },
    }


def current_prompts() -> dict[str, Json]:
    """The course's prompts by exercise id. Requests share them, so they must never be changed."""
    return _prompts(*course().lessons.values())


def fingerprint(prompt: Json) -> str:
    return digest(json.dumps(prompt, sort_keys=True), length=16)


def successor_of(prompt: Json) -> str:
    """The id of the present exercise that looks like this removed one, if there is one."""
    for id, other in current_prompts().items():
        same_title = (other["title"], other["lesson"]) == (prompt["title"], prompt["lesson"])
        same_text = other["html"] and other["html"] == prompt["html"]
        if other["kind"] == prompt["kind"] and (same_title or same_text):
            return id
    return ""


@lru_cache(maxsize=2)
def _prompts(*lessons: Lesson) -> dict[str, Json]:
    return {e.id: prompt_of(lesson, e) for lesson in lessons for e in lesson.all(Exercise)}
