import uuid

import django.db.models.deletion
from django.conf import settings
from django.db import migrations, models

import course.site.json_field


class Migration(migrations.Migration):
    dependencies = [
        ("classroom", "0003_site_policy"),
    ]

    operations = [
        migrations.AddField(
            model_name="member",
            name="mail_problem",
            field=models.CharField(blank=True, max_length=200),
        ),
        migrations.AddField(
            model_name="member",
            name="mail_status",
            field=models.CharField(
                blank=True,
                choices=[("queued", "Queued"), ("sent", "Sent"), ("failed", "Failed")],
                max_length=10,
            ),
        ),
        migrations.CreateModel(
            name="RosterPreview",
            fields=[
                ("id", models.UUIDField(default=uuid.uuid4, primary_key=True, serialize=False)),
                ("students", course.site.json_field.ExactJSONField()),
                ("made_at", models.DateTimeField(auto_now_add=True)),
                (
                    "cohort",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, to="classroom.cohort"
                    ),
                ),
                (
                    "shown_to",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, to=settings.AUTH_USER_MODEL
                    ),
                ),
            ],
        ),
    ]
