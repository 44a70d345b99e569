"""A class's people: the roster, invitations, claims and sign-in links."""

from dataclasses import asdict

from django.contrib import messages
from django.core.exceptions import PermissionDenied
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from course.classroom import enrolment, links, mail
from course.classroom.access import ClassRequest, class_instructor, class_staff
from course.classroom.addresses import site_address
from course.classroom.models import STAFF, Role
from course.downloads import csv_download
from course.errors import BadInputError, LeanwallError
from course.fields import typed_number
from course.rosters.students import Student, read_roster
from course.rosters.tables import LARGEST


@class_staff
def people(request: ClassRequest) -> HttpResponse:
    students = sorted(request.cohort.students, key=lambda member: str(member).casefold())
    context = {
        "students": students,
        "claims": [(m, enrolment.claimed_place(m, students)) for m in students if m.claims_to_be],
        "unclaimed": sum(member.user_id is None for member in students),
        "staff": request.cohort.members.filter(role__in=STAFF).select_related("user"),
        "site": site_address(request),
        "has_mail": mail.is_configured(),
    }
    return render(request, "classroom/people.html", context)


@class_instructor
def roster(request: ClassRequest) -> HttpResponse:
    """What is imported is exactly what was previewed: it waits in the session."""
    cohort, key = request.cohort, f"roster.{request.cohort.id}"
    upload, pasted = request.FILES.get("file"), request.POST.get("text", "")
    context: dict[str, object] = {"text": pasted}
    try:
        if "confirm" in request.POST:
            students = [Student(**values) for values in request.session.pop(key, ())]
            done = enrolment.import_roster(cohort, students)
            messages.success(request, f"{len(done.added)} added, {len(done.updated)} updated.")
            return redirect("people", cohort.slug)
        if request.method == "POST":
            found = read_roster(upload.read(LARGEST + 1) if upload else pasted.encode())
            context |= {
                "roster": found,
                "changes": enrolment.compare_roster(cohort, found.students),
            }
            request.session[key] = [asdict(student) for student in found.students]
    except BadInputError as error:
        context["error"] = f"{error} Nothing was imported."
    return render(request, "classroom/roster.html", context)


@class_staff
def invitations(request: ClassRequest) -> HttpResponse:
    """Each unclaimed student's own link: as a file for a mail merge, or posted, by our own mail."""
    places = request.cohort.students.filter(user=None)
    if request.method != "POST":
        site = site_address(request)
        rows = ([p.name, p.email, p.login, site + p.invitation_path] for p in places)
        header = ["name", "email", "login", "link"]
        return csv_download(f"{request.cohort.slug}-links.csv", [header, *rows])
    try:
        sent = mail.send_invitations(places.exclude(email="")) if mail.is_configured() else 0
        messages.success(request, f"{sent} sent.")
    except LeanwallError as error:
        messages.error(request, str(error))
    return redirect("people", request.cohort.slug)


@require_POST
@class_instructor
def change_staff(request: ClassRequest) -> HttpResponse:
    members, post = request.cohort.members, request.POST
    if id := typed_number(post.get("remove")):
        members.filter(id=id, role__in=STAFF).exclude(user=request.user).delete()
    elif post.get("role") in STAFF and (name := post.get("name", "").strip()):
        members.create(role=post["role"], name=name[:150])
    return redirect("people", request.cohort.slug)


@require_POST
@class_staff
def settle_claim(request: ClassRequest, id: int) -> HttpResponse:
    students = request.cohort.students
    claimant = get_object_or_404(students, id=id)
    place = enrolment.claimed_place(claimant, list(students))
    try:
        if "approve" in request.POST and place and claimant.user:
            enrolment.claim(claimant.user, place)
        else:
            students.filter(id=id).update(claims_to_be="")
    except BadInputError as error:
        messages.error(request, str(error))
    return redirect("people", request.cohort.slug)


@require_POST
@class_staff
def sign_in_link(request: ClassRequest, id: int) -> HttpResponse:
    member = get_object_or_404(request.cohort.members, id=id, role=Role.STUDENT)
    if member.user is None or not links.may_issue(request.user, member.user):
        raise PermissionDenied("This person also belongs to another class. Ask the site's owner.")
    link = site_address(request) + links.issue(member.user)
    return render(request, "classroom/link.html", {"member": member, "link": link})
