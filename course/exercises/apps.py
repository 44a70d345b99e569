from django.apps import AppConfig


class ExercisesConfig(AppConfig):
    name = "course.exercises"

    def ready(self) -> None:
        from course.exercises import work  # noqa: F401  It listens for people joining a class.
