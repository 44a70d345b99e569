"""Updating every screen at once when a student's words may no longer be shown, or now may."""

from typing import Any

from django.db import transaction
from django.db.models import QuerySet

from course.live.topics import publish
from course.talk import student_tasks
from course.talk.models import Consent, Question, Talk
from course.talk.state import save_and_publish


def consent_given(instance: Consent, **_: Any) -> None:
    _redraw(_showing(instance))
    publish(Consent.TOPIC)


def consent_withdrawn(instance: Consent, **_: Any) -> None:
    _redraw(_showing(instance), take_down=True)
    student_tasks.delete_copies(instance.submission_id)
    publish(Consent.TOPIC)


def question_deleted(instance: Question, **_: Any) -> None:
    if instance.is_chosen:
        _redraw(Talk.objects.filter(id=instance.talk_id, overlay="questions"))


def _showing(consent: Consent) -> QuerySet[Talk]:
    return Talk.objects.filter(overlay__in=("work", "task"), subject=str(consent.submission_id))


@transaction.atomic
def _redraw(talks: QuerySet[Talk], take_down: bool = False) -> None:
    for talk in talks.select_for_update():
        talk.panels += 1
        if take_down:
            talk.overlay = ""
        save_and_publish(talk)
