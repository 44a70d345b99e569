from django.urls import path

from course.exercises.views import doing, edits, marking, sorting, teaching

ONE = "classes/<slug:slug>/exercises/<str:exercise_id>"

urlpatterns = [
    path("exercises/<str:exercise_id>/", doing.send, name="exercise"),
    path("exercises/<str:exercise_id>/draft/", doing.autosave, name="exercise-draft"),
    path("exercises/<str:exercise_id>/settle/", doing.settle, name="exercise-settle"),
    path("transcripts/<str:id>/sort/", sorting.sort_the_wall, name="sort"),
    path("submissions/", doing.outside_any_class, name="submissions"),
    path("submissions/<uuid:id>/", doing.submission, name="submission"),
    path("classes/<slug:slug>/", teaching.overview, name="class"),
    path("classes/<slug:slug>/edits/", edits.review, name="edits"),
    path(f"{ONE}/", teaching.queue, name="queue"),
    path(f"{ONE}/arrange/", teaching.arrange, name="arrange"),
    path(f"{ONE}/collect/", teaching.collect, name="collect"),
    path("classes/<slug:slug>/grade/<uuid:id>/", marking.grade, name="grade"),
    path("classes/<slug:slug>/gradebook/", teaching.show_gradebook, name="gradebook"),
    path(
        "classes/<slug:slug>/gradebook/<slug:form>.csv",
        teaching.export_gradebook,
        name="gradebook-export",
    ),
]
