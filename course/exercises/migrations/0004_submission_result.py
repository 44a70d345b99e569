from django.db import migrations

from course.site.json_field import ExactJSONField


class Migration(migrations.Migration):
    dependencies = (("exercises", "0003_place_earlier_work"),)

    operations = (
        migrations.AddField(
            model_name="submission",
            name="result",
            field=ExactJSONField(default=dict, help_text="What its kind's check found."),
        ),
    )
