from django.urls import path

from course.live import views

urlpatterns = [path("live/", views.one_event, name="live")]
