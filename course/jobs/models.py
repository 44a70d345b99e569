from django.db import models


class Job(models.Model):
    """Work that is waiting or under way. The row goes when the work ends.

    It is written in the same transaction as its subject, so neither can exist without the other,
    and the web process never has to load the job engine.
    """

    id = models.BigAutoField(primary_key=True)
    name = models.CharField(max_length=40)
    subject = models.CharField(max_length=255, db_index=True)
    lane = models.CharField(max_length=20)
    owner = models.CharField(max_length=40)
    priority = models.PositiveIntegerField()
    created_at = models.DateTimeField(auto_now_add=True)
    handed_over = models.BooleanField(default=False, db_index=True)
    attempt = models.PositiveIntegerField(default=0, help_text="How often the engine lost it.")
    started = models.BooleanField(default=False)


class Heartbeat(models.Model):
    worker = models.CharField(max_length=255, primary_key=True)
    at = models.DateTimeField()


class Routine(models.Model):
    name = models.CharField(max_length=40, primary_key=True)
    last_at = models.DateTimeField()
