import uuid

import django.db.models.deletion
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("classroom", "0004_classes_and_limits"),
        ("lab", "0003_describe_earlier_runs"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.AddField(
            model_name="trial",
            name="cohort",
            field=models.ForeignKey(
                null=True, on_delete=django.db.models.deletion.SET_NULL, to="classroom.cohort"
            ),
        ),
        migrations.CreateModel(
            name="LogImport",
            fields=[
                ("id", models.UUIDField(default=uuid.uuid4, primary_key=True, serialize=False)),
                ("title", models.CharField(max_length=100)),
                ("data", models.BinaryField()),
                ("size", models.PositiveIntegerField()),
                ("stage", models.CharField(default="Waiting for a worker", max_length=100)),
                ("error", models.TextField(blank=True)),
                (
                    "opens_at",
                    models.CharField(blank=True, help_text="The page to go on to.", max_length=100),
                ),
                ("created_at", models.DateTimeField(auto_now_add=True)),
                (
                    "owner",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, to=settings.AUTH_USER_MODEL
                    ),
                ),
            ],
        ),
    ]
