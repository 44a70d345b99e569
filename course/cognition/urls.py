from django.urls import path

from course.cognition import views

urlpatterns = [
    path("classes/<slug:slug>/thoughts/", views.thoughts, name="thoughts"),
    path("classes/<slug:slug>/thoughts/think/", views.think_now, name="think"),
    path("classes/<slug:slug>/knowledge/", views.knowledge, name="knowledge"),
    path("thoughts/<int:id>/", views.thought, name="thought"),
]
