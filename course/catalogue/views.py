from django.contrib import messages
from django.db import transaction
from django.http import HttpResponse
from django.shortcuts import redirect, render

from course.catalogue.cache import course
from course.catalogue.models import Release
from course.classroom.access import ClassRequest, class_instructor
from course.classroom.local_time import format_for_input, parse_time
from course.lib.errors import BadInputError


@class_instructor
def releases(request: ClassRequest) -> HttpResponse:
    cohort, lessons, post = request.cohort, course().lessons, request.POST
    stored = Release.objects.filter(cohort=cohort)
    settings = {
        r.lesson_slug: (r.hidden, format_for_input(r.opens_at, cohort.time_zone)) for r in stored
    }
    if request.method == "POST":
        settings = {s: (s in post.getlist("hidden"), post.get(f"opens.{s}", "")) for s in lessons}
        try:
            with transaction.atomic():
                for slug, (hidden, opens) in settings.items():
                    values = {"hidden": hidden, "opens_at": parse_time(opens, cohort.time_zone)}
                    Release.objects.update_or_create(
                        cohort=cohort, lesson_slug=slug, defaults=values
                    )
            messages.success(request, "Saved.")
            return redirect("releases", cohort.slug)
        except BadInputError as error:
            messages.error(request, str(error))
    rows = [(lesson, *settings.get(slug, (False, ""))) for slug, lesson in lessons.items()]
    return render(request, "catalogue/releases.html", {"rows": rows})
