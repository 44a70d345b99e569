import uuid

import django.db.models.deletion
from django.conf import settings
from django.db import migrations, models

import course.classroom.models
import course.site.json_field
import course.talk.models


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("classroom", "0002_shared_cache"),
        ("exercises", "0001_initial"),
        ("lab", "0001_initial"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name="Consent",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "submission",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="consent",
                        to="exercises.submission",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Talk",
            fields=[
                ("id", models.UUIDField(default=uuid.uuid4, primary_key=True, serialize=False)),
                ("lesson_slug", models.CharField(max_length=255)),
                ("title", models.CharField(max_length=300)),
                (
                    "code",
                    models.CharField(
                        default=course.talk.models.new_code, max_length=16, unique=True
                    ),
                ),
                (
                    "pairing",
                    models.CharField(
                        default=course.classroom.models.new_invitation,
                        help_text="Works once.",
                        max_length=32,
                    ),
                ),
                ("is_rehearsal", models.BooleanField(default=False)),
                ("allows_guests", models.BooleanField(default=False)),
                ("step", models.PositiveIntegerField(default=1)),
                ("is_dark", models.BooleanField(default=False)),
                (
                    "overlay",
                    models.CharField(blank=True, help_text="What covers the slide.", max_length=12),
                ),
                (
                    "subject",
                    models.CharField(
                        blank=True, help_text="What the overlay is of.", max_length=100
                    ),
                ),
                (
                    "iteration",
                    models.PositiveIntegerField(default=1, help_text="Where the cockpit points."),
                ),
                ("revision", models.PositiveIntegerField(default=0)),
                (
                    "panels",
                    models.PositiveIntegerField(
                        default=0, help_text="Pages refetch when it changes."
                    ),
                ),
                ("created_at", models.DateTimeField(auto_now_add=True)),
                ("clock_from", models.DateTimeField(null=True)),
                ("driven_at", models.DateTimeField(auto_now=True)),
                ("ended_at", models.DateTimeField(null=True)),
                (
                    "cohort",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        to="classroom.cohort",
                    ),
                ),
                (
                    "presenter",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, to=settings.AUTH_USER_MODEL
                    ),
                ),
            ],
            options={
                "ordering": ("-created_at",),
            },
        ),
        migrations.CreateModel(
            name="Round",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("poll_id", models.CharField(max_length=80)),
                ("asked", course.site.json_field.ExactJSONField()),
                (
                    "hands",
                    course.site.json_field.ExactJSONField(
                        default=dict, help_text="Counted in the room, by the answer's key."
                    ),
                ),
                ("is_open", models.BooleanField(default=True)),
                ("is_revealed", models.BooleanField(default=False)),
                (
                    "talk",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="rounds",
                        to="talk.talk",
                    ),
                ),
            ],
            options={
                "ordering": ("id",),
            },
        ),
        migrations.CreateModel(
            name="Question",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("text", models.TextField()),
                ("is_hidden", models.BooleanField(default=False)),
                ("asked_at", models.DateTimeField(auto_now_add=True)),
                (
                    "author",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, to=settings.AUTH_USER_MODEL
                    ),
                ),
                (
                    "talk",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="questions",
                        to="talk.talk",
                    ),
                ),
            ],
            options={
                "ordering": ("-id",),
            },
        ),
        migrations.CreateModel(
            name="Demonstration",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("lab_id", models.CharField(max_length=80)),
                (
                    "view",
                    models.CharField(default="runs", help_text="runs or experiment", max_length=12),
                ),
                ("shows_recording", models.BooleanField(default=False)),
                (
                    "way",
                    models.CharField(
                        blank=True,
                        choices=[("live", "Live"), ("played", "Played"), ("dealt", "Dealt")],
                        max_length=12,
                    ),
                ),
                (
                    "is_seating",
                    models.BooleanField(default=False, help_text="Late joiners still get a seed."),
                ),
                (
                    "first_seed",
                    models.PositiveIntegerField(default=course.talk.models.new_first_seed),
                ),
                (
                    "dealt_from",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to="lab.trial",
                    ),
                ),
                (
                    "pair",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to="lab.trial",
                    ),
                ),
                (
                    "talk",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="demonstrations",
                        to="talk.talk",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Attendance",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "user",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, to=settings.AUTH_USER_MODEL
                    ),
                ),
                (
                    "talk",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="attendances",
                        to="talk.talk",
                    ),
                ),
            ],
            options={
                "ordering": ("id",),
            },
        ),
        migrations.CreateModel(
            name="Vote",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("keys", course.site.json_field.ExactJSONField()),
                (
                    "round",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="votes",
                        to="talk.round",
                    ),
                ),
                (
                    "voter",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, to=settings.AUTH_USER_MODEL
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Seat",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("number", models.PositiveIntegerField()),
                ("seed", models.IntegerField()),
                (
                    "demonstration",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="seats",
                        to="talk.demonstration",
                    ),
                ),
                (
                    "trial",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="seats",
                        to="lab.trial",
                    ),
                ),
                (
                    "user",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, to=settings.AUTH_USER_MODEL
                    ),
                ),
            ],
            options={
                "constraints": [
                    models.UniqueConstraint(
                        models.F("demonstration"), models.F("user"), name="one_seat_each"
                    )
                ],
            },
        ),
        migrations.AddConstraint(
            model_name="demonstration",
            constraint=models.UniqueConstraint(
                models.F("talk"), models.F("lab_id"), name="one_demonstration_each"
            ),
        ),
        migrations.AddConstraint(
            model_name="attendance",
            constraint=models.UniqueConstraint(
                models.F("talk"), models.F("user"), name="attends_once"
            ),
        ),
        migrations.AddConstraint(
            model_name="vote",
            constraint=models.UniqueConstraint(
                models.F("round"), models.F("voter"), name="one_vote_each"
            ),
        ),
    ]
