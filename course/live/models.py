from django.db import models
from django.utils import timezone


class Topic(models.Model):
    """Something a page can watch. Any process bumps the version; every web process notices."""

    name = models.CharField(max_length=100, primary_key=True)
    version = models.PositiveBigIntegerField(default=0)
    state = models.TextField(blank=True, help_text="One line, sent whole with each event.")
    changed_at = models.DateTimeField(default=timezone.now)


class Presence(models.Model):
    """How many streams one web process holds open on a counted topic."""

    topic = models.CharField(max_length=100, db_index=True)
    process = models.CharField(max_length=32)
    streams = models.PositiveIntegerField()
    at = models.DateTimeField()
