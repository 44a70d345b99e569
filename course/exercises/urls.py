from django.urls import path

from course.exercises import sorting, views

urlpatterns = [
    path("exercises/<str:exercise_id>/", views.send, name="exercise"),
    path("exercises/<str:exercise_id>/draft/", views.autosave, name="exercise-draft"),
    path("exercises/<str:exercise_id>/settle/", views.settle, name="exercise-settle"),
    path("transcripts/<str:id>/sort/", sorting.sort_the_wall, name="sort"),
    path("submissions/", views.submissions, name="submissions"),
    path("submissions/<uuid:id>/", views.submission, name="submission"),
]
