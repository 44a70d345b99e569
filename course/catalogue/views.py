from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect, render

from course.catalogue.cache import course
from course.catalogue.forms import ReleasesForm
from course.classroom.access import ClassRequest, class_instructor
from course.site.form_fields import first_error


@class_instructor
def releases(request: ClassRequest) -> HttpResponse:
    data = request.POST if request.method == "POST" else None
    form = ReleasesForm(request.cohort, course().lessons.values(), data)
    if form.is_valid():
        form.save()
        messages.success(request, "Saved.")
        return redirect("releases", request.cohort.slug)
    if form.errors:
        messages.error(request, first_error(form.errors))
    return render(request, "catalogue/releases.html", {"rows": form.rows})
