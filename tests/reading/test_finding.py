import pytest

from course.catalogue.cache import CourseCache
from course.catalogue.models import Release
from course.reading.models import SectionRead


def test_search_finds_sections_and_terms(client, db):
    hits = client.get("/search/", {"q": "Prompt CACH"}).context["hits"]
    places = [(hit.lesson.slug, hit.section.id) for hit in hits]
    assert places[:2] == [("glossary", "prompt-cache"), ("recurrence", "the-cache")]
    assert 'id="prompt-cache"' in client.get("/glossary/").text
    assert "No section has" in client.get("/search/", {"q": "(<xylophone"}).text


def test_search_shows_no_answer_and_no_lesson_that_is_held_back(room):
    def found(words):
        return bool(room.student.get("/search/", {"q": words}).context["hits"])

    assert (found("why fail"), found("worked answer")) == (True, False)
    Release.objects.create(cohort=room.cohort, lesson_slug="all", hidden=True)
    assert not found("why fail")


def test_progress_is_summed_by_outcome(client, student, course_folder):
    for slug, outcomes in (("a", "[x, y]"), ("b", "[y]")):
        (course_folder / f"{slug}.md").write_text(f"---\ntitle: T\noutcomes: {outcomes}\n---\nText")
    SectionRead.objects.create(reader=student, lesson_slug="a", section_id="opening")
    assert [row[:3] for row in client.get("/").context["outcomes"]] == [("x", 1, 1), ("y", 1, 2)]


def test_the_last_good_version_outlasts_a_restart(course_folder):
    (file := course_folder / "a.md").write_text("# Good")
    CourseCache(course_folder).course()
    file.write_text("# Broken\n\n/// nonsense\n///")
    after = CourseCache(course_folder).course()
    assert (after.lessons["a"].title, len(after.problems)) == ("Good", 1)


def test_a_lesson_follows_the_files_that_it_uses(course_folder):
    (course_folder / "a.md").write_text("# A\n\n/// source\n    file: code.py\n///")
    cache = CourseCache(course_folder)
    assert cache.course().problems
    editions = set()
    for code in ("one = 1", "three = 3"):
        (course_folder / "code.py").write_text(code)
        editions.add(cache.course().editions["a"])
    assert (cache.course().problems, len(editions)) == ([], 2)


@pytest.mark.parametrize(
    ("written", "sought"),
    [
        ("policy", "policies"),
        ("walls", "wall"),
        ("behaviour", "behaviors"),
        ("summarized", "summarise"),
        ("judgment", "judgement"),
        ("laborer", "labourers"),
        ("enrolment", "enrollments"),
        ("center", "centres"),
    ],
)
def test_search_finds_plurals_and_both_spellings(db, client, course_folder, written, sought):
    (course_folder / "a.md").write_text(f"# A\n\nOf {written} here.")
    assert f"<mark>{written[:4]}" in client.get("/search/", {"q": sought}).text
