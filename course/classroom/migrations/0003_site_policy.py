from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("classroom", "0002_shared_cache"),
    ]

    operations = [
        migrations.CreateModel(
            name="SitePolicy",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("open_sign_up", models.BooleanField(default=True)),
            ],
        ),
    ]
