from django.apps import AppConfig
from django.db.models.signals import post_save


class ExperimentsConfig(AppConfig):
    name = "course.experiments"

    def ready(self) -> None:
        from course.exercises.models import Submission
        from course.experiments.evidence import show_to_staff

        post_save.connect(show_to_staff, Submission)
