from django.urls import path, re_path

from course.endpoint import api, views

urlpatterns = [
    path("agent/", views.page, name="agent"),
    path("agent/keys/", views.make_key, name="key-new"),
    path("agent/keys/<int:id>/revoke/", views.revoke_key, name="key-revoke"),
    path("agent/runs/", views.run_list, name="agent-runs"),
    path("agent/runs/<uuid:id>/delete/", views.delete_run, name="agent-run-delete"),
    path("v1/chat/completions", api.completions),
    path("v1/models", api.models),
    re_path(r"^v1/responses(?:/|$)", api.responses),
    re_path(r"^(?:v1(?:/|$)|chat/completions$|responses$)", api.unknown),
]
