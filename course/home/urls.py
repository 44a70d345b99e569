from django.urls import path

from course.home import erasure, own_work, views

urlpatterns = [
    path("", views.home, name="home"),
    path("start/", views.start_here, name="start"),
    path("my-work/", own_work.page, name="my-work-page"),
    path("my-work.txt", own_work.as_text, name="my-work-text"),
    path("my-work.json", own_work.as_json, name="my-work"),
    path("classes/<slug:slug>/people/<int:id>/erase/", erasure.erase, name="erase"),
    path("healthz", views.health, name="health"),
]
