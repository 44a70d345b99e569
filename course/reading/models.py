from django.db import models

from course.classroom.models import User


class SectionRead(models.Model):
    reader = models.ForeignKey(User, models.CASCADE)
    lesson_slug = models.CharField(max_length=255)
    section_id = models.CharField(max_length=255)
    read_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        constraints = (
            models.UniqueConstraint("reader", "lesson_slug", "section_id", name="read_once"),
        )
