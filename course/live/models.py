from django.db import models


class Topic(models.Model):
    """Something a page can watch. Any process bumps the version; every web process notices."""

    name = models.CharField(max_length=100, primary_key=True)
    version = models.PositiveBigIntegerField(default=0)
