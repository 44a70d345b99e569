import uuid

import django.db.models.deletion
from django.conf import settings
from django.db import migrations, models

import course.site.json_field


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("cockpit", "0001_initial"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name="Download",
            fields=[
                ("model", models.CharField(max_length=40, primary_key=True, serialize=False)),
                ("stage", models.CharField(default="Starting", max_length=200)),
                ("done", models.PositiveBigIntegerField(default=0)),
                ("total", models.PositiveBigIntegerField(default=0)),
                ("error", models.TextField(blank=True)),
            ],
        ),
        migrations.CreateModel(
            name="Trial",
            fields=[
                ("id", models.UUIDField(default=uuid.uuid4, primary_key=True, serialize=False)),
                ("title", models.CharField(max_length=300)),
                (
                    "lab_id",
                    models.CharField(
                        blank=True, help_text="The lesson's lab, if any.", max_length=80
                    ),
                ),
                (
                    "forked_from",
                    models.CharField(blank=True, help_text="A transcript's id.", max_length=100),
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
        migrations.CreateModel(
            name="Run",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("setup_json", course.site.json_field.ExactJSONField()),
                (
                    "progress",
                    course.site.json_field.ExactJSONField(
                        help_text="The rest of the state: the world and its checkpoints."
                    ),
                ),
                (
                    "revision",
                    models.PositiveIntegerField(
                        default=0, help_text="Every write is conditional on it."
                    ),
                ),
                (
                    "asked_at",
                    models.DateTimeField(
                        help_text="When the present wall was handed over.", null=True
                    ),
                ),
                (
                    "reply",
                    course.site.json_field.ExactJSONField(
                        help_text="Received, and not yet acted on.", null=True
                    ),
                ),
                ("arm", models.CharField(max_length=150)),
                ("seed", models.IntegerField()),
                ("crowding", models.IntegerField(null=True)),
                ("outcome", models.CharField(blank=True, max_length=10)),
                ("kind", models.CharField(blank=True, max_length=20)),
                ("tokens_read", models.PositiveIntegerField()),
                ("largest_wall", models.PositiveIntegerField()),
                ("cost", models.FloatField(null=True)),
                ("seconds", models.FloatField()),
                (
                    "stored",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE, to="cockpit.storedtranscript"
                    ),
                ),
                (
                    "trial",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="runs",
                        to="lab.trial",
                    ),
                ),
            ],
            options={
                "ordering": ("id",),
            },
        ),
        migrations.CreateModel(
            name="SavedPolicy",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("name", models.CharField(max_length=60)),
                ("rules", course.site.json_field.ExactJSONField()),
                (
                    "owner",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, to=settings.AUTH_USER_MODEL
                    ),
                ),
            ],
            options={
                "ordering": ("name",),
                "constraints": [
                    models.UniqueConstraint(
                        models.F("owner"), models.F("name"), name="one_policy_of_each_name"
                    )
                ],
            },
        ),
    ]
