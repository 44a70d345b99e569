from django.urls import path

from course.exercises.views import edits, grading, handing_in, sorting, staff, student

ONE = "classes/<slug:slug>/exercises/<str:exercise_id>"

urlpatterns = [
    path("exercises/<str:exercise_id>/", student.send, name="exercise"),
    path("exercises/<str:exercise_id>/draft/", student.autosave, name="exercise-draft"),
    path("exercises/<str:exercise_id>/tests/", student.run_tests, name="exercise-tests"),
    path("exercises/<str:exercise_id>/settle/", student.settle, name="exercise-settle"),
    path("transcripts/<str:id>/sort/", sorting.sort_the_wall, name="sort"),
    path("agent/runs/<uuid:id>/hand-in/", handing_in.hand_in_run, name="hand-in-run"),
    path("submissions/", student.outside_any_class, name="submissions"),
    path("submissions/<uuid:id>/", student.submission, name="submission"),
    path("classes/<slug:slug>/", staff.overview, name="class"),
    path("classes/<slug:slug>/edits/", edits.review, name="edits"),
    path(f"{ONE}/", staff.queue, name="queue"),
    path(f"{ONE}/arrange/", staff.arrange, name="arrange"),
    path(f"{ONE}/collect/", staff.collect, name="collect"),
    path(f"{ONE}/rerun/", staff.rerun, name="rerun"),
    path("classes/<slug:slug>/grade/<uuid:id>/", grading.grade, name="grade"),
    path("classes/<slug:slug>/gradebook/", staff.show_gradebook, name="gradebook"),
    path(
        "classes/<slug:slug>/gradebook/<slug:form>.csv",
        staff.export_gradebook,
        name="gradebook-export",
    ),
]
