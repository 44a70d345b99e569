from django.contrib import messages
from django.core.paginator import Paginator
from django.db.models import Sum
from django.http import HttpResponse
from django.shortcuts import redirect, render

from course.classroom.access import SignedInRequest, owner_only
from course.classroom.models import SitePolicy, User
from course.metering import ledger
from course.metering.allowed import AllowedModels, allowance
from course.metering.forms import AllowanceForm, AllowedModelForm, ChargesForm, WhoMayForm
from course.metering.models import AllowedModel, Charge

CHARGES_PER_PAGE = 50


@owner_only
def models_and_caps(request: SignedInRequest) -> HttpResponse:
    post, current = request.POST, allowance()
    caps = AllowanceForm(post if "caps" in post else None, instance=current)
    addition = AllowedModelForm(post if "add" in post else None)
    who = WhoMayForm(post if "who" in post else None, current, SitePolicy.current())
    if "remove" in post:
        AllowedModel.objects.filter(name=post["remove"]).delete()
        return redirect("models")
    for form in (caps, addition, who):
        if form.is_valid():
            form.save()
            messages.success(request, "Saved.")
            return redirect("models")

    offer, counted = AllowedModels(), ledger.counted(current)
    spenders = User.objects.filter(charge__in=counted).annotate(spent=Sum("charge__dollars"))
    context = {
        "caps": caps,
        "addition": addition,
        "who": who,
        "models": [(m, offer.price_of(m), offer.name_in_list(m)) for m in offer.models_for(None)],
        "spent": ledger.spent(counted),
        "spenders": spenders.order_by("-spent")[:20],
    }
    return render(request, "metering/models.html", context)


@owner_only
def charges(request: SignedInRequest) -> HttpResponse:
    form = ChargesForm(request.POST or None)
    if form.is_valid():
        if form.cleaned_data["begin_period"]:
            ledger.begin_period()
            messages.success(request, "A new budget period has begun. Every cap counts from now.")
        elif ledger.clear(form.cleaned_data["clear"] or 0):
            messages.success(request, "That charge is cleared, and no longer counts against a cap.")
        else:
            messages.error(request, "That charge was not cleared: its call is still in flight.")
        return redirect(request.get_full_path())

    shown = Charge.objects.select_related("user", "cohort").order_by("-id")
    counted = ledger.counted(caps := allowance())
    unconfirmed = counted.filter(is_confirmed=False)
    if only_unconfirmed := "unconfirmed" in request.GET:
        shown = shown.filter(id__in=unconfirmed)
    context = {
        "page": Paginator(shown, CHARGES_PER_PAGE).get_page(request.GET.get("page")),
        "only_unconfirmed": only_unconfirmed,
        "began": caps.period_began_at,
        "spent": ledger.spent(counted),
        "unconfirmed": ledger.spent(unconfirmed),
    }
    return render(request, "metering/charges.html", context)
