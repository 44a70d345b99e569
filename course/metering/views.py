from django.contrib import messages
from django.db.models import Sum
from django.http import HttpResponse
from django.shortcuts import redirect, render

from course.classroom.access import SignedInRequest, owner_only
from course.classroom.models import User
from course.metering import offer
from course.metering.calls import spent
from course.metering.forms import AllowanceForm, AllowedModelForm
from course.metering.models import AllowedModel, Charge


@owner_only
def models_and_caps(request: SignedInRequest) -> HttpResponse:
    post = request.POST
    caps = AllowanceForm(post if "caps" in post else None, instance=offer.allowance())
    addition = AllowedModelForm(post if "add" in post else None)
    if "remove" in post:
        AllowedModel.objects.filter(name=post["remove"]).delete()
        return redirect("models")
    for form in (caps, addition):
        if form.is_valid():
            form.save()
            messages.success(request, "Saved.")
            return redirect("models")

    listed = set(AllowedModel.objects.values_list("name", flat=True))
    students_have = offer.models_for(None)
    context = {
        "caps": caps,
        "addition": addition,
        "models": [(m, offer.price_of(m), m.name in listed) for m in students_have],
        "spent": spent(Charge.objects.all()),
        "spenders": User.objects.annotate(spent=Sum("charge__dollars"))
        .filter(spent__gt=0)
        .order_by("-spent")[:20],
    }
    return render(request, "metering/models.html", context)
