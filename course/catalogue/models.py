from django.db import models

from course.classroom.models import Cohort


class Release(models.Model):
    """A lesson that a class has hidden, or holds until a date. With no row it is open."""

    cohort = models.ForeignKey(Cohort, models.CASCADE)
    lesson_slug = models.CharField(max_length=255)
    hidden = models.BooleanField(default=False)
    opens_at = models.DateTimeField(null=True)

    class Meta:
        constraints = (models.UniqueConstraint("cohort", "lesson_slug", name="one_release_each"),)
