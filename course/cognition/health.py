"""Sampling the site's health, for the audit to find trends in."""

import shutil
import socket
from datetime import timedelta

import psutil
from django.db.models import Count, Q, Sum
from django.utils import timezone

from course.cognition.models import Sample
from course.jobs.queue import longest_wait
from course.lab.models import Run
from course.metering.ledger import spent
from course.metering.models import Charge
from course.site.storage import data_file

KEPT_FOR = timedelta(days=30)


def take_sample() -> None:
    now = timezone.now()
    totals = Run.objects.exclude(outcome__in=("", "cancelled")).aggregate(
        runs=Count("id"),
        errors=Count("id", filter=Q(outcome="error")),
        seconds=Sum("seconds", default=0),
        tokens=Sum("tokens_read", default=0),
    )
    Sample.objects.create(
        at=now,
        machine=socket.gethostname(),
        queue_wait=longest_wait().total_seconds(),
        dollars=spent(Charge.objects.filter(cleared_at=None)),
        memory=psutil.virtual_memory().percent / 100,
        free_disk=shutil.disk_usage(data_file("")).free / 1e9,
        **totals,
    )
    Sample.objects.filter(at__lt=now - KEPT_FOR).delete()
