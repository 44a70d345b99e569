from django.urls import path, re_path

from course.talk.models import CODE_LENGTH
from course.talk.views import alone, checking, following, panels, presenting

urlpatterns = [
    path("lessons/<str:slug>/talk/", alone.talk, name="talk"),
    path("lessons/<str:slug>/talk/start/", presenting.start, name="start-talk"),
    path("talks/check/", checking.check, name="check-room"),
    path("talks/check/<str:code>/", checking.reached, name="reached"),
    path("talks/<uuid:id>/", presenting.console, name="console"),
    path("talks/<uuid:id>/screen/", presenting.screen, name="screen"),
    path("talks/<uuid:id>/preview/", presenting.preview, name="preview"),
    path("talks/<uuid:id>/drive/", presenting.drive, name="drive"),
    path("talks/<uuid:id>/room/", presenting.room, name="room"),
    path("talks/<uuid:id>/work/", presenting.offered_work, name="offered-work"),
    path("talks/<uuid:id>/pair/", presenting.pairing, name="pairing"),
    path("talks/<uuid:id>/pair/<slug:token>/", presenting.pair, name="pair"),
    path("talks/<uuid:id>/overlay/", panels.overlay, name="overlay"),
    path("talks/<uuid:id>/polls/<str:subject>/", panels.poll, name="poll-panel"),
    path("talks/<uuid:id>/labs/<str:subject>/", panels.lab, name="runs-panel"),
    path("talks/<uuid:id>/follow/", following.follow, name="follow"),
    path("talks/<uuid:id>/polls/<str:poll_id>/vote/", following.vote, name="vote"),
    path("talks/<uuid:id>/ask/", following.ask, name="ask"),
    path("talks/<uuid:id>/review/", following.review, name="review"),
    path("submissions/<uuid:id>/consent/", following.consent, name="consent"),
    path("join/", following.enter_code, name="enter-code"),
    # A class's code is longer, and falls through to the classroom's own route.
    re_path(rf"^join/(?P<code>\w{{1,{CODE_LENGTH + 1}}})/$", following.join, name="join-talk"),
]
