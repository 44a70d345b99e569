from django.db import models


class Job(models.Model):
    """Work that is waiting or under way. The row is deleted when the work ends.

    This is an outbox: the row is written in the same transaction as its subject, and a worker
    hands it to DBOS. Pages read a place in the queue from it, so they never have to load DBOS.
    """

    id = models.BigAutoField(primary_key=True)
    name = models.CharField(max_length=40)
    subject = models.CharField(max_length=255, db_index=True)
    lane = models.CharField(max_length=20)
    owner = models.CharField(max_length=40)
    priority = models.PositiveIntegerField()
    created_at = models.DateTimeField(auto_now_add=True)
    handed_over = models.BooleanField(default=False, db_index=True)
    started = models.BooleanField(default=False)


class Heartbeat(models.Model):
    worker = models.CharField(max_length=255, primary_key=True)
    at = models.DateTimeField()
    # Where the worker takes direct calls, and the token that a caller must show.
    host = models.CharField(max_length=255, blank=True)
    port = models.PositiveIntegerField(default=0)
    token = models.CharField(max_length=64, blank=True)


class Routine(models.Model):
    name = models.CharField(max_length=40, primary_key=True)
    last_at = models.DateTimeField()
