from django.contrib.auth.models import AbstractUser
from django.db import models

OWNER = "owner"


class User(AbstractUser):
    """`is_staff` marks an instructor. The owner is the first one."""

    name = models.CharField(max_length=150, blank=True)

    def __str__(self) -> str:
        return self.name or self.username


class SignInLink(models.Model):
    """Only a hash is kept, so that a copy of the database signs nobody in."""

    digest = models.CharField(max_length=64, primary_key=True)
    user = models.ForeignKey(User, models.CASCADE)
    expires_at = models.DateTimeField()
