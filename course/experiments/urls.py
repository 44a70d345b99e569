from django.urls import path

from course.experiments.views import editor, results, starting

urlpatterns = [
    path("exercises/<str:exercise_id>/test/", starting.from_worksheet, name="test-worksheet"),
    path("tasks/new/", starting.new, name="new-task"),
    path("tasks/<uuid:id>/", editor.edit, name="task"),
    path("tasks/<uuid:id>/draft/", editor.autosave, name="task-draft"),
    path("tasks/<uuid:id>/preview/", editor.preview, name="task-preview"),
    path("tasks/<uuid:id>/settle/", editor.settle, name="task-settle"),
    path("tasks/<uuid:id>/task.yaml", editor.download, name="task-file"),
    path("tasks/<uuid:id>/delete/", editor.delete, name="task-delete"),
    path("experiments/<uuid:id>/", results.show, name="experiment"),
    path("experiments/<uuid:id>/task.yaml", results.download, name="experiment-task-file"),
    path("experiments/<uuid:id>/attach/", results.attach, name="experiment-attach"),
]
