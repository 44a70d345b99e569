from django.contrib.auth import login
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_GET

from course.classroom import links


@require_GET
def sign_in_by_link(request: HttpRequest, token: str) -> HttpResponse:
    if user := links.redeem(token):
        login(request, user)
    elif not request.user.is_authenticated:
        return render(request, "classroom/spent_link.html", status=410)
    return redirect("home")
