from django.urls import path

from course.cockpit import views

urlpatterns = [
    path("transcripts/<str:id>/", views.transcript, name="transcript"),
    path("transcripts/<str:id>/policy.yaml", views.prescription, name="prescription"),
    path("transcripts/<str:id>/text/<int:number>/<str:part>/", views.long_text, name="long-text"),
    path("transcripts/<str:id>/export/<str:form>", views.export, name="export"),
]
