from django.urls import include, path

urlpatterns = [
    path("", include(f"course.{app}.urls"))
    for app in (
        "home",
        "talk",
        "reading",
        "exercises",
        "lab",
        "cockpit",
        "metering",
        "catalogue",
        "classroom",
        "live",
    )
]
