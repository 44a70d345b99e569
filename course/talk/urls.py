from django.urls import path

from course.talk import views

urlpatterns = [path("lessons/<str:slug>/talk/", views.talk, name="talk")]
