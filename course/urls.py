from django.urls import include, path

urlpatterns = [
    path("", include(f"course.{app}.urls"))
    for app in (
        "home",
        "cognition",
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

handler500 = "course.home.outages.server_error"
