"""What has been spent or reserved in the present budget period, held against the caps."""

from collections.abc import Iterator
from datetime import UTC, datetime, timedelta
from functools import cache
from typing import Any, cast

from django.db import transaction
from django.db.models import DateTimeField, F, Field, Q, QuerySet, Sum
from django.utils import timezone

from course.agent import client
from course.agent.faults import ModelError
from course.agent.models import Model
from course.classroom.models import Cohort, User
from course.metering.allowed import allowance
from course.metering.models import Allowance, Charge
from course.site.batch import Parameter, Sums

LEASE = timedelta(seconds=60)
"""A reservation that has not been renewed for this long belongs to a worker that died."""
POLL_SECONDS = 0.3
EVER = datetime(1970, 1, 1, tzinfo=UTC)


def counted(caps: Allowance | None = None) -> QuerySet[Charge]:
    """The charges that count against the caps."""
    return _counted_since((caps or allowance()).period_began_at or EVER)


def spent(charges: QuerySet[Charge]) -> float:
    return charges.aggregate(total=Sum("dollars"))["total"] or 0


def reserve(
    payer: User | Cohort, model: Model, dollars: float, cancelled: client.Cancelled
) -> Charge:
    """Reserve `dollars`, waiting if only calls in flight leave no room, as most settle for less."""
    while (charge := _try_to_reserve(payer, model, dollars)) is None:
        client.pause(POLL_SECONDS, cancelled)
    return charge


def renew(charge: Charge) -> None:
    Charge.objects.filter(id=charge.id).update(held_until=timezone.now() + LEASE)


def settle(charge: Charge, dollars: float | None) -> None:
    """Replace a reservation with its real cost. With None, it stands as an unconfirmed charge."""
    known = {} if dollars is None else {"dollars": dollars, "is_confirmed": True}
    Charge.objects.filter(id=charge.id).update(held_until=None, **known)


def clear(charge_id: int) -> bool:
    """Take a charge out of the caps. False if there is none, or its call is still in flight."""
    ended = Charge.objects.filter(id=charge_id).exclude(_in_flight(timezone.now()))
    return bool(ended.update(cleared_at=timezone.now()))


def begin_period() -> None:
    Allowance.objects.update_or_create(id=1, defaults={"period_began_at": timezone.now()})


@transaction.atomic
def _try_to_reserve(payer: User | Cohort, model: Model, dollars: float) -> Charge | None:
    user, cohort = (payer, payer.cohort) if isinstance(payer, User) else (None, payer)
    charge = Charge(user=user, cohort=cohort, model=model.name, dollars=dollars)
    charge.by_staff = user is not None and user.teaches
    caps, _ = Allowance.objects.select_for_update().get_or_create(id=1)
    must_wait = False
    now, began = timezone.now(), caps.period_began_at or EVER
    for whose, cap, sums, who in _caps_on(charge, caps):
        booked, in_flight = sums.fetch(who=who, began=began, now=now)
        if booked + dollars > cap:
            raise ModelError(
                f"This call could cost up to ${dollars:,.2f}, and would pass {whose} spending cap "
                f"of ${cap:,.2f}, of which ${booked:,.2f} is spent. The site's owner can raise it.",
                "quota",
            )
        must_wait = must_wait or booked + in_flight + dollars > cap
    if must_wait:
        return None
    charge.held_until = now + LEASE
    charge.save()
    return charge


def _caps_on(charge: Charge, caps: Allowance) -> Iterator[tuple[str, float, Sums, int]]:
    if charge.user_id and not charge.by_staff:
        yield "your", caps.per_student, _sums_by("user"), charge.user_id
    if charge.cohort_id:
        yield "the class's", caps.per_class, _sums_by("cohort"), charge.cohort_id
    else:  # Staff share one cap of a class's size, and people in no class share another.
        whose = "the staff's" if charge.by_staff else "the visitors'"
        yield whose, caps.per_class, _sums_by("by_staff", cohort=None), charge.by_staff


@cache
def _sums_by(field: str, **others: None) -> Sums:
    """The dollars that are booked, and those in flight, where `field` is the parameter `who`."""
    who = Parameter("who", cast("Field[Any, Any]", Charge._meta.get_field(field)))
    since, now = Parameter("began", DateTimeField()), Parameter("now", DateTimeField())
    charges = _counted_since(since).filter(**{field: who}, **others).values(amount=F("dollars"))
    return Sums(charges.exclude(_in_flight(now)), charges.filter(_in_flight(now)))


def _counted_since(began: datetime | Parameter) -> QuerySet[Charge]:
    return Charge.objects.filter(cleared_at=None, made_at__gte=began)


def _in_flight(now: datetime | Parameter) -> Q:
    return Q(held_until__gt=now)
