import django.db.models.deletion
from django.conf import settings
from django.db import migrations, models

import course.site.json_field


class Migration(migrations.Migration):
    dependencies = [
        ("classroom", "0004_classes_and_limits"),
        ("exercises", "0001_initial"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name="HeldEdit",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("browser", models.CharField(max_length=32)),
                ("exercise_id", models.CharField(max_length=80)),
                ("edit", course.site.json_field.ExactJSONField()),
                ("sent_at", models.DateTimeField(auto_now=True)),
            ],
        ),
        migrations.CreateModel(
            name="KeyView",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("exercise_id", models.CharField(max_length=80)),
                (
                    "world",
                    models.CharField(
                        blank=True, help_text="Where the key differs by class.", max_length=40
                    ),
                ),
                ("seen_at", models.DateTimeField(auto_now_add=True)),
            ],
        ),
        migrations.RemoveConstraint(
            model_name="draft",
            name="one_draft_each",
        ),
        migrations.AddField(
            model_name="assignment",
            name="fate",
            field=models.CharField(
                blank=True, choices=[("kept", "Kept"), ("dropped", "Dropped")], max_length=10
            ),
        ),
        migrations.AddField(
            model_name="assignment",
            name="held_edit",
            field=models.CharField(
                blank=True, help_text="One that waits for staff.", max_length=16
            ),
        ),
        migrations.AddField(
            model_name="assignment",
            name="keeps_first_world",
            field=models.BooleanField(
                default=False,
                help_text="For a sort that was begun when all classes shared one world.",
            ),
        ),
        migrations.AddField(
            model_name="assignment",
            name="prompt",
            field=course.site.json_field.ExactJSONField(
                help_text="The version that scores are worked out under.", null=True
            ),
        ),
        migrations.AddField(
            model_name="draft",
            name="cohort",
            field=models.ForeignKey(
                null=True, on_delete=django.db.models.deletion.CASCADE, to="classroom.cohort"
            ),
        ),
        migrations.AddField(
            model_name="grade",
            name="counts_practice",
            field=models.BooleanField(default=False, help_text="Its own score is to stand."),
        ),
        migrations.AddField(
            model_name="submission",
            name="is_blank",
            field=models.BooleanField(default=False),
        ),
        migrations.AddField(
            model_name="submission",
            name="is_practice",
            field=models.BooleanField(default=False, help_text="Written with the key in view."),
        ),
        migrations.AddField(
            model_name="submission",
            name="kind",
            field=models.CharField(default="question", max_length=20),
        ),
        migrations.AddField(
            model_name="submission",
            name="size",
            field=models.PositiveIntegerField(default=0),
        ),
        migrations.AddConstraint(
            model_name="draft",
            constraint=models.UniqueConstraint(
                models.F("owner"),
                models.F("cohort"),
                models.F("exercise_id"),
                name="one_draft_a_class",
            ),
        ),
        migrations.AddConstraint(
            model_name="draft",
            constraint=models.UniqueConstraint(
                models.F("owner"),
                models.F("exercise_id"),
                condition=models.Q(("cohort", None)),
                name="one_draft_alone",
            ),
        ),
        migrations.AddField(
            model_name="heldedit",
            name="author",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE, to=settings.AUTH_USER_MODEL
            ),
        ),
        migrations.AddField(
            model_name="heldedit",
            name="cohort",
            field=models.ForeignKey(
                null=True, on_delete=django.db.models.deletion.CASCADE, to="classroom.cohort"
            ),
        ),
        migrations.AddField(
            model_name="keyview",
            name="owner",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE, to=settings.AUTH_USER_MODEL
            ),
        ),
        migrations.AddConstraint(
            model_name="keyview",
            constraint=models.UniqueConstraint(
                models.F("owner"), models.F("exercise_id"), models.F("world"), name="seen_once"
            ),
        ),
    ]
