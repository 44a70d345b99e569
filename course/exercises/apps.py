from django.apps import AppConfig


class ExercisesConfig(AppConfig):
    name = "course.exercises"

    def ready(self) -> None:
        from course.classroom.enrolment import joined
        from course.exercises.joining import move_earlier_work

        joined.connect(move_earlier_work)
