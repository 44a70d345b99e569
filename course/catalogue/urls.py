from django.urls import path

from course.catalogue import views

urlpatterns = [path("classes/<slug:slug>/lessons/", views.releases, name="releases")]
