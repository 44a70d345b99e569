from django.db.models import CharField, F
from django.db.models.functions import Length

from course.classroom.models import Cohort, Member, User
from course.site.batch import Batch, Parameter, Sums


def test_a_batch_finds_what_its_querysets_would(db):
    cohorts = [Cohort.objects.create(slug=slug, name=f"100% {slug}") for slug in "ab"]
    member = Member.objects.create(cohort=cohorts[1], name="%s")
    slug = Parameter("slug", CharField())
    batch = Batch(
        User.objects.all(),
        Cohort.objects.filter(slug=slug, name__endswith=F("slug")),  # Its SQL has percent signs.
        Member.objects.filter(cohort__slug=slug, name="%s"),
    )
    first, second = batch.fetch(slug="a"), batch.fetch(slug="b")
    assert (first[User], first[Cohort], first[Member]) == ([], cohorts[:1], [])
    assert second[Cohort][0].is_open is True
    (found,) = second[Member]
    assert (found, found.chosen_at, found.user_id) == (member, member.chosen_at, None)


def test_sums_total_each_queryset_and_an_empty_one_is_zero(db):
    for slug, name in (("a", "100% a"), ("b", "four")):
        Cohort.objects.create(slug=slug, name=name)
    lengths = Cohort.objects.values(amount=Length("name"))
    sums = Sums(lengths, lengths.filter(slug=Parameter("slug", CharField()), name__contains="%"))
    assert [list(sums.fetch(slug=slug)) for slug in "ab"] == [[10, 6], [10, 0]]
