from django.urls import path

from course.home import personal, views

urlpatterns = [
    path("", views.home, name="home"),
    path("start/", views.start_here, name="start"),
    path("my-work.json", personal.download, name="my-work"),
    path("classes/<slug:slug>/people/<int:id>/erase/", personal.erase, name="erase"),
    path("healthz", views.health, name="health"),
]
