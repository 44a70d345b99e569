from course.catalogue.models import Release

PAGE = "/classes/a/lessons/"


def test_a_bad_time_saves_nothing_and_keeps_what_was_typed(room):
    page = room.instructor.post(PAGE, {"hidden": "all", "opens.all": "1999-01-01T09:00"}).text
    assert "The year must be from 2000" in page
    assert 'value="1999-01-01T09:00"' in page
    assert "checked" in page
    assert not Release.objects.exists()


def test_the_page_shows_what_was_saved_until_it_is_cleared(room):
    room.instructor.post(PAGE, {"hidden": "all", "opens.all": "2999-01-01T09:00"})
    page = room.instructor.get(PAGE).text
    assert ('value="2999-01-01T09:00"' in page, "checked" in page) == (True, True)
    room.instructor.post(PAGE)
    assert list(Release.objects.values_list("hidden", "opens_at")) == [(False, None)]
