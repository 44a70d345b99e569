from django.urls import path

from course.why import views

urlpatterns = [
    path("transcripts/<str:id>/why/<int:number>/", views.new_search, name="why"),
    path("transcripts/<str:id>/fork/<int:number>/once/", views.new_fork, name="log-fork"),
    path("probes/<uuid:id>/", views.show, name="probe"),
    path("probes/<uuid:id>/edit/", views.edit_again, name="probe-edit"),
    path("probes/<uuid:id>/stop/", views.stop, name="probe-stop"),
    path("probes/<uuid:id>/resume/", views.resume, name="probe-resume"),
    path("probes/<uuid:id>/delete/", views.delete, name="probe-delete"),
]
