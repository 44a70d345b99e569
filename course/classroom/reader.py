"""The parts of a batch that say who is reading a page, and which class they are in."""

from typing import Any

from django.db.models import BigIntegerField, QuerySet, Subquery
from django.db.models.functions import Coalesce

from course.classroom.models import LATEST_CHOICE_FIRST, Cohort, Member, Role, User
from course.site.batch import Parameter, Rows

READER = Parameter("reader", BigIntegerField())
NO_CLASS = 0


def reader_class() -> Coalesce:
    """`User.cohort` in SQL: the id of the reader's class, or NO_CLASS."""
    places = Member.objects.filter(user=READER, role=Role.STUDENT).order_by(*LATEST_CHOICE_FIRST)
    return Coalesce(Subquery(places.values("cohort")[:1]), NO_CLASS, output_field=BigIntegerField())


def reader_work(rows: QuerySet[Any]) -> QuerySet[Any]:
    """The rows that the reader owns in their present class, or in no class if they have none."""
    class_id = Coalesce("cohort", NO_CLASS, output_field=BigIntegerField())
    with_class: QuerySet[Any] = rows.alias(class_id=class_id)
    return with_class.filter(owner=READER, class_id=reader_class())


def place_queries() -> list[QuerySet[Any]]:
    return [Member.objects.filter(user=READER), Cohort.objects.filter(members__user=READER)]


def set_places(user: User, rows: Rows) -> None:
    """Fill `user.places` from the rows of `place_queries`, so that it needs no query of its own."""
    cohorts = {cohort.id: cohort for cohort in rows[Cohort]}
    for place in rows[Member]:
        place.user, place.cohort = user, cohorts[place.cohort_id]
    user.places = sorted(rows[Member], key=lambda place: (place.chosen_at, place.id), reverse=True)
