"""Everything that is one person's: handing it to them, and erasing it."""

from django.contrib import messages
from django.db import transaction
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render

from course.classroom.access import ClassRequest, SignedInRequest, class_instructor, signed_in
from course.classroom.models import Member
from course.cockpit.models import StoredTranscript
from course.cognition.erasure import forget
from course.downloads import json_download
from course.exercises.models import Assignment, Draft, Extension, Submission
from course.lab.models import KeptReply, SavedPolicy
from course.metering.models import Charge
from course.talk.models import Question, Vote
from course.wall.wire import Json


@signed_in
def download(request: SignedInRequest) -> HttpResponse:
    user = request.user
    released = set(Assignment.objects.filter(released=True).values_list("cohort", "exercise_id"))
    submissions = Submission.objects.filter(owner=user).prefetch_related("grades")
    document = {
        "format": 1,
        "username": user.username,
        "name": user.name,
        "drafts": list(
            Draft.objects.filter(owner=user).values("exercise_id", "answers", "rivals", "saved_at")
        ),
        "submissions": [
            _submission(s, (s.cohort_id, s.exercise_id) in released) for s in submissions
        ],
        "questions": list(Question.objects.filter(author=user).values("text", "asked_at")),
        "votes": list(Vote.objects.filter(voter=user).values("round__poll_id", "keys")),
        "policies": [saved.rules for saved in SavedPolicy.objects.filter(owner=user)],
        "transcripts": [stored.data for stored in StoredTranscript.objects.filter(owner=user)],
        "kept_replies": [kept.reply for kept in KeptReply.objects.filter(asker=user)],
        "charges": list(Charge.objects.filter(user=user).values("model", "dollars", "made_at")),
    }
    return json_download("my-leanwall-work.json", document)


def _submission(submission: Submission, released: bool) -> Json:
    grades = [grade for grade in submission.grades.all() if released or grade.is_own]
    return {
        "exercise_id": submission.exercise_id,
        "version": submission.version,
        "receipt": submission.receipt,
        "submitted_at": submission.submitted_at,
        "prompt": {name: value for name, value in submission.prompt.items() if name != "key"},
        "answers": submission.answers,
        "grade": {"marks": grades[-1].marks, "comment": grades[-1].comment} if grades else None,
    }


@class_instructor
def erase(request: ClassRequest, id: int) -> HttpResponse:
    member = get_object_or_404(request.cohort.students, id=id)
    keeps_account = member.user is not None and (
        member.user.is_staff or len(member.user.places) > 1
    )
    if request.method == "POST":
        _erase(member, keeps_account)
        messages.success(request, "Erased.")
        return redirect("people", request.cohort.slug)
    return render(request, "home/erase.html", {"member": member, "keeps_account": keeps_account})


@transaction.atomic
def _erase(member: Member, keeps_account: bool) -> None:
    if member.user:
        forget(member.user, member.cohort if keeps_account else None)
    if member.user and not keeps_account:
        member.user.delete()
        return
    KeptReply.objects.filter(asker=member.user).delete()
    Submission.objects.filter(owner=member.user, cohort=member.cohort).delete()
    Extension.objects.filter(student=member.user, assignment__cohort=member.cohort).delete()
    Question.objects.filter(author=member.user, talk__cohort=member.cohort).delete()
    Vote.objects.filter(voter=member.user, round__talk__cohort=member.cohort).delete()
    member.delete()
