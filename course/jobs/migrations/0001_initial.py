from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = []

    operations = [
        migrations.CreateModel(
            name="Heartbeat",
            fields=[
                ("worker", models.CharField(max_length=255, primary_key=True, serialize=False)),
                ("at", models.DateTimeField()),
            ],
        ),
        migrations.CreateModel(
            name="Job",
            fields=[
                ("id", models.BigAutoField(primary_key=True, serialize=False)),
                ("name", models.CharField(max_length=40)),
                ("subject", models.CharField(db_index=True, max_length=255)),
                ("lane", models.CharField(max_length=20)),
                ("owner", models.CharField(max_length=40)),
                ("priority", models.PositiveIntegerField()),
                ("created_at", models.DateTimeField(auto_now_add=True)),
                ("handed_over", models.BooleanField(db_index=True, default=False)),
                (
                    "attempt",
                    models.PositiveIntegerField(
                        default=0, help_text="How often the engine lost it."
                    ),
                ),
                ("started", models.BooleanField(default=False)),
            ],
        ),
        migrations.CreateModel(
            name="Routine",
            fields=[
                ("name", models.CharField(max_length=40, primary_key=True, serialize=False)),
                ("last_at", models.DateTimeField()),
            ],
        ),
    ]
