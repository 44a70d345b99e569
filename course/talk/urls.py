from django.urls import path, re_path

from course.talk.models import CODE_LENGTH
from course.talk.views import alone, follower, panels, presenter, room_check

urlpatterns = [
    path("lessons/<str:slug>/talk/", alone.talk, name="talk"),
    path("lessons/<str:slug>/talk/start/", presenter.start, name="start-talk"),
    path("talks/check/", room_check.check, name="check-room"),
    path("talks/check/<str:code>/", room_check.reached, name="reached"),
    path("talks/<uuid:id>/", presenter.console, name="console"),
    path("talks/<uuid:id>/screen/", presenter.screen, name="screen"),
    path("talks/<uuid:id>/preview/", presenter.preview, name="preview"),
    path("talks/<uuid:id>/drive/", presenter.drive, name="drive"),
    path("talks/<uuid:id>/room/", presenter.room, name="room"),
    path("talks/<uuid:id>/work/", presenter.offered_work, name="offered-work"),
    path("talks/<uuid:id>/pair/", presenter.pairing, name="pairing"),
    path("talks/<uuid:id>/pair/<slug:token>/", presenter.pair, name="pair"),
    path("talks/<uuid:id>/overlay/", panels.overlay, name="overlay"),
    path("talks/<uuid:id>/polls/<str:subject>/", panels.poll, name="poll-panel"),
    path("talks/<uuid:id>/labs/<str:subject>/", panels.lab, name="runs-panel"),
    path("talks/<uuid:id>/labs/<str:subject>/estimate/", panels.lab_estimate, name="lab-estimate"),
    path("talks/<uuid:id>/follow/", follower.follow, name="follow"),
    path("talks/<uuid:id>/polls/<str:poll_id>/vote/", follower.vote, name="vote"),
    path("talks/<uuid:id>/ask/", follower.ask, name="ask"),
    path("talks/<uuid:id>/review/", follower.review, name="review"),
    path("submissions/<uuid:id>/consent/", follower.consent, name="consent"),
    path("join/", follower.enter_code, name="enter-code"),
    # A class's code is longer, and falls through to the classroom's own route.
    re_path(rf"^join/(?P<code>\w{{1,{CODE_LENGTH + 1}}})/$", follower.join, name="join-talk"),
]
