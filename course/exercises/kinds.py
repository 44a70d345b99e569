"""What differs between the kinds of exercise: their answers, and the prompt kept with them."""

import json
from dataclasses import asdict
from functools import lru_cache

from django.http import QueryDict
from django.utils.crypto import salted_hmac

from course.agent.models import PERSON, Model
from course.agent.state import Setup
from course.agent.walkthrough import hardest_step, walk_through
from course.catalogue.shelf import course
from course.exercises.worksheet import Answers
from course.markup.lesson import Exercise, Lesson, Poll, html_of
from course.scenarios import scenario_named
from course.wall.meter import measure
from course.wall.parts import ASKED, Part, parts_of
from course.wall.wire import Json

SELF_MARKING = ("choice", "sort", "challenge")
HIDDEN_SEEDS_FROM = 10**6
"""Beyond any seed that a form accepts."""


def read_answers(exercise: Exercise, post: QueryDict) -> Json:
    evidence = {"evidence": post["evidence"]} if post.get("evidence") else {}
    match exercise.kind:
        case "worksheet":
            return Answers.from_post(post).to_json() | evidence
        case "choice":
            return {
                "chosen": [c.text for c in exercise.choices if c.text in post.getlist("chosen")]
            }
        case "sort":
            marks = (
                (part.text, post.get(f"part-{part.number}")) for part in wall_to_sort(exercise)
            )
            return {"marks": {text: mark for text, mark in marks if mark in ASKED}}
        case "challenge":
            return {"policy": post.get("policy", "")}
    return {"text": post.get("text", "").replace("\r\n", "\n")} | evidence


def is_blank(answers: Json) -> bool:
    written = (value for name, value in answers.items() if name != "evidence")
    return not any("".join(value).strip() for value in written)


def as_lines(answers: Json) -> list[str]:
    """Any answers as plain text, to show or to compare."""
    lines = []
    for name, value in answers.items():
        items = [f"{v}: {k}" for k, v in value.items()] if isinstance(value, dict) else value
        texts = items if isinstance(items, list) else items.splitlines()
        lines += [f"{name}: {text}" for text in texts]
    return lines


def hidden_seed(*subject: object) -> int:
    digest = salted_hmac("hidden-seed", repr(subject), algorithm="sha256").digest()
    return HIDDEN_SEEDS_FROM + int.from_bytes(digest[:3])


def wall_to_sort(exercise: Exercise | Poll) -> list[Part]:
    """The same for the whole class, on a world that no other page will show them."""
    task = exercise.task
    assert task is not None
    setup = Setup(task.scenario, task.arm, hidden_seed(exercise.id), task.dials, Model(PERSON))
    return _parts(json.dumps(setup.to_json()))


@lru_cache(maxsize=64)
def _parts(setup: str) -> list[Part]:
    data = json.loads(setup)
    transcript = walk_through(Setup.from_json(data, scenario_named(data["scenario"])))
    return parts_of(measure(transcript, transcript.iterations[hardest_step(transcript) - 1]))


def prompt_of(lesson: Lesson, exercise: Exercise) -> Json:
    """`key` is the answer, and must never be sent to a learner with the rest."""
    rubric = [asdict(criterion) for criterion in exercise.rubric]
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
        },
    }


def sort_key(exercise: Exercise) -> dict[str, str]:
    return {part.text: part.load for part in wall_to_sort(exercise) if part.asked}


def current_prompts() -> dict[str, Json]:
    """Shared between requests, so never to be changed."""
    return _prompts(*course().lessons.values())


@lru_cache(maxsize=2)
def _prompts(*lessons: Lesson) -> dict[str, Json]:
    return {e.id: prompt_of(lesson, e) for lesson in lessons for e in lesson.all(Exercise)}
