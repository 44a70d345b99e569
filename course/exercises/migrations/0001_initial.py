import uuid

import django.db.models.deletion
from django.conf import settings
from django.db import migrations, models

import course.site.json_field


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("classroom", "0002_shared_cache"),
        ("lab", "0001_initial"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name="Assignment",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("exercise_id", models.CharField(max_length=80)),
                ("due_at", models.DateTimeField(null=True)),
                ("released", models.BooleanField(default=False)),
                ("hides_names", models.BooleanField(default=False)),
                (
                    "cohort",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, to="classroom.cohort"
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Draft",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("exercise_id", models.CharField(max_length=80)),
                ("answers", course.site.json_field.ExactJSONField(default=dict)),
                ("revision", models.PositiveIntegerField(default=0)),
                (
                    "writer",
                    models.CharField(
                        blank=True, help_text="The page that saved it last.", max_length=40
                    ),
                ),
                (
                    "rivals",
                    course.site.json_field.ExactJSONField(
                        default=dict, help_text="What out-of-date pages sent, by writer."
                    ),
                ),
                ("saved_at", models.DateTimeField(auto_now=True)),
                (
                    "owner",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, to=settings.AUTH_USER_MODEL
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Extension",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("due_at", models.DateTimeField()),
                (
                    "assignment",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="extensions",
                        to="exercises.assignment",
                    ),
                ),
                (
                    "student",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, to=settings.AUTH_USER_MODEL
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="StockComment",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("text", models.TextField()),
                (
                    "assignment",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="comments",
                        to="exercises.assignment",
                    ),
                ),
            ],
            options={
                "ordering": ("id",),
            },
        ),
        migrations.CreateModel(
            name="Submission",
            fields=[
                ("id", models.UUIDField(default=uuid.uuid4, primary_key=True, serialize=False)),
                ("exercise_id", models.CharField(db_index=True, max_length=80)),
                ("version", models.PositiveIntegerField()),
                ("prompt", course.site.json_field.ExactJSONField()),
                ("answers", course.site.json_field.ExactJSONField()),
                ("submitted_at", models.DateTimeField(auto_now_add=True)),
                (
                    "drafted_at",
                    models.DateTimeField(
                        help_text="Set if staff collected it as a draft.", null=True
                    ),
                ),
                (
                    "cohort",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        to="classroom.cohort",
                    ),
                ),
                (
                    "owner",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, to=settings.AUTH_USER_MODEL
                    ),
                ),
                (
                    "trial",
                    models.ForeignKey(
                        help_text="Evidence, or a check.",
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        to="lab.trial",
                    ),
                ),
            ],
            options={
                "ordering": ("-version",),
            },
        ),
        migrations.CreateModel(
            name="Grade",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "is_own",
                    models.BooleanField(
                        default=False, help_text="A learner's marks on their own work."
                    ),
                ),
                (
                    "marks",
                    course.site.json_field.ExactJSONField(
                        help_text="0, 1 or 2, by the criterion's words."
                    ),
                ),
                ("comment", models.TextField(blank=True)),
                ("flagged", models.BooleanField(default=False)),
                ("made_at", models.DateTimeField(auto_now_add=True)),
                (
                    "grader",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "submission",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="grades",
                        to="exercises.submission",
                    ),
                ),
            ],
            options={
                "ordering": ("id",),
            },
        ),
        migrations.AddConstraint(
            model_name="assignment",
            constraint=models.UniqueConstraint(
                models.F("cohort"), models.F("exercise_id"), name="one_assignment_each"
            ),
        ),
        migrations.AddConstraint(
            model_name="draft",
            constraint=models.UniqueConstraint(
                models.F("owner"), models.F("exercise_id"), name="one_draft_each"
            ),
        ),
        migrations.AddConstraint(
            model_name="extension",
            constraint=models.UniqueConstraint(
                models.F("assignment"), models.F("student"), name="one_extension_each"
            ),
        ),
        migrations.AddConstraint(
            model_name="submission",
            constraint=models.UniqueConstraint(
                models.F("owner"),
                models.F("exercise_id"),
                models.F("version"),
                name="one_of_each_version",
            ),
        ),
    ]
