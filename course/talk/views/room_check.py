"""Checking a room before the talk: can phones reach this machine, and is everything ready?"""

from django.conf import settings
from django.core.cache import cache
from django.core.signing import BadSignature, Signer
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils import timezone

from course.catalogue.cache import course
from course.classroom import addresses
from course.classroom.access import SignedInRequest, staff_only
from course.cockpit.sides import recorded_runs
from course.jobs.queue import live_workers
from course.lab.model_download import missing_model
from course.live.topics import publish
from course.markup.lesson import Lab
from course.metering.allowed import models_for
from course.site.form_fields import cleaned
from course.talk.forms import AddressForm

SIGNER_SALT = "room-check"
REMEMBERED_SECONDS = 600


@staff_only
def check(request: SignedInRequest) -> HttpResponse:
    offered = [] if settings.PUBLIC_URL else addresses.network_addresses()
    if (chosen := cleaned(AddressForm(request.POST))["address"]) in offered:
        addresses.choose(chosen)
        return redirect("check-room")
    site, topic = addresses.site_address(request), f"reached.{request.user.id}"
    labs = (lab for lesson in course().lessons.values() for lab in lesson.all(Lab))
    context = {
        "site": site,
        "is_local": addresses.is_local(site),
        "offered": offered,
        "link": site + reverse("reached", args=[Signer(salt=SIGNER_SALT).sign(topic)]),
        "topic": topic,
        "reached": cache.get(topic),
        "models": models_for(request.user),
        "absent": missing_model(request.user),
        "workers": live_workers(),
        "labs": [(lab, recorded_runs(lab)) for lab in labs],
    }
    return render(request, "talk/check.html", context)


def reached(request: HttpRequest, code: str) -> HttpResponse:
    try:
        topic = Signer(salt=SIGNER_SALT).unsign(code)
    except BadSignature as error:
        raise Http404 from error
    cache.set(topic, {"at": timezone.now(), "by": request.get_host()}, REMEMBERED_SECONDS)
    publish(topic)
    return render(request, "talk/reached.html")
