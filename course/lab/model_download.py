"""Fetching the embedded model in the background, with progress that a page can show."""

import time
from dataclasses import dataclass, replace

from django.db import transaction

from course import config
from course.agent.embedded.weights import EMBEDDED, KNOWN, LATEST, PREVIOUS
from course.agent.models import Model
from course.classroom.models import User
from course.jobs import queue
from course.lab.models import Download
from course.lib.errors import LeanwallError
from course.live.topics import publish
from course.metering.allowed import models_for
from course.metering.models import AllowedModel

TOPIC = "model"
REPORT_SECONDS = 0.5


@dataclass(frozen=True)
class MissingModel:
    model: Model
    download: Download | None
    workers: int
    serving: Model | None = None
    """The older model that runs use until this one is fetched."""


def missing_model(user: User | None) -> MissingModel | None:
    """The first model this person may use that is not on the disk yet, or an upgrade for staff."""
    models, serving = models_for(user), Model(EMBEDDED)
    if absent := first_missing(models):
        return absent
    if user and user.teaches and serving.name == PREVIOUS and _uses_the_alias():
        newer = first_missing([Model(LATEST)])
        return newer and replace(newer, serving=serving)
    return None


def _uses_the_alias() -> bool:
    return config.model_name() == EMBEDDED or AllowedModel.objects.filter(name=EMBEDDED).exists()


def first_missing(models: list[Model]) -> MissingModel | None:
    for model in models:
        if not model.is_present:
            download = Download.objects.filter(model=model.name).first()
            return MissingModel(model, download, queue.live_workers())
    return None


@transaction.atomic
def request_download(model: str) -> None:
    Download.objects.filter(model=model).exclude(error="").delete()
    if Download.objects.get_or_create(model=model)[1]:
        queue.enqueue("pull-model", model, lane="remote", urgency=queue.Urgency.PRESENTER)


def download_model(model: str) -> None:
    from course.agent.embedded.download import pull

    download = Download.objects.filter(model=model)
    reported = 0.0

    def report(stage: str, done: int, total: int) -> None:
        nonlocal reported
        if time.monotonic() - reported > REPORT_SECONDS:
            reported = time.monotonic()
            download.update(stage=stage, done=done, total=total)
            publish(TOPIC)

    try:
        pull(KNOWN[Model.stored(model).name], report)
    except LeanwallError as error:
        download.update(error=str(error))
    else:
        download.delete()
    publish(TOPIC)
