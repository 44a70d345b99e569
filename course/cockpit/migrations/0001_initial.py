import uuid

import django.db.models.deletion
from django.conf import settings
from django.db import migrations, models

import course.site.json_field


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("classroom", "0002_shared_cache"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name="StoredTranscript",
            fields=[
                ("id", models.UUIDField(default=uuid.uuid4, primary_key=True, serialize=False)),
                (
                    "private",
                    models.BooleanField(default=False, help_text="Hidden even from instructors."),
                ),
                ("title", models.CharField(max_length=300)),
                ("data", course.site.json_field.ExactJSONField()),
                ("created_at", models.DateTimeField(auto_now_add=True)),
                (
                    "cohort",
                    models.ForeignKey(
                        help_text="If no person owns it.",
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        to="classroom.cohort",
                    ),
                ),
                (
                    "owner",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
        ),
    ]
