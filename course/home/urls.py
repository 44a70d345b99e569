from django.urls import path

from course.home import views

urlpatterns = [
    path("", views.home, name="home"),
    path("start/", views.start_here, name="start"),
    path("healthz", views.health, name="health"),
]
