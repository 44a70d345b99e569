from django.urls import path

from course.metering import views

urlpatterns = [
    path("settings/models/", views.models_and_caps, name="models"),
    path("settings/charges/", views.charges, name="charges"),
]
