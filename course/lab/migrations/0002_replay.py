import django.db.models.deletion
from django.conf import settings
from django.db import migrations, models

import course.site.json_field


class Migration(migrations.Migration):
    dependencies = [
        ("lab", "0001_initial"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.AddField(
            model_name="run",
            name="advised",
            field=models.BooleanField(default=False),
        ),
        migrations.AddField(
            model_name="run",
            name="model",
            field=models.TextField(blank=True),
        ),
        migrations.AddField(
            model_name="run",
            name="reason",
            field=models.TextField(blank=True),
        ),
        migrations.AddField(
            model_name="run",
            name="replayed",
            field=models.BooleanField(default=False),
        ),
        migrations.AddField(
            model_name="trial",
            name="fingerprint",
            field=models.CharField(blank=True, help_text="Of what was started.", max_length=16),
        ),
        migrations.AddField(
            model_name="trial",
            name="replays",
            field=models.BooleanField(
                default=False, help_text="Whether kept replies may be served."
            ),
        ),
        migrations.CreateModel(
            name="KeptReply",
            fields=[
                ("key", models.CharField(max_length=64, primary_key=True, serialize=False)),
                ("reply", course.site.json_field.ExactJSONField()),
                ("kept_at", models.DateTimeField(auto_now_add=True)),
                (
                    "asker",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, to=settings.AUTH_USER_MODEL
                    ),
                ),
            ],
        ),
    ]
