import re
from datetime import UTC, datetime

import pytest
from django.template import Context, Template


@pytest.mark.parametrize(
    ("path", "name"),
    [
        ("", "Exercises"),
        ("gradebook/", "Gradebook"),
        ("people/", "People"),
        ("roster/", "People"),
        ("thoughts/", "Thoughts"),
        ("lessons/", "Lessons"),
        ("settings/", "Settings"),
    ],
)
def test_a_class_page_is_titled_after_its_tab(room, path, name):
    page = room.instructor.get(f"/classes/a/{path}").text
    assert f"<title>{name} · Class A · Leanwall</title>" in page
    assert re.findall(r'aria-current="page">(\w+)', page) == [name]


def test_a_link_in_the_site_navigation_has_the_name_of_its_page(room):
    navigation = re.search(r'<nav aria-label="Site">.*?</nav>', room.student.get("/").text, re.S)
    links = re.findall(r'<a href="([^"]+)">([^<]+)</a>', navigation[0])
    assert [name for _, name in links][:2] == ["Cockpit", "Lab"]
    for address, name in links:
        page = room.student.get(address).text
        assert f"<title>{name} · Leanwall</title>" in page
        assert f"<h1>{name}</h1>" in page


def test_a_time_is_in_the_readers_zone_with_no_space_before_a_full_stop(room):
    context = Context({"due": datetime(2027, 1, 4, 12, tzinfo=UTC), "user": room.student.user})
    shown = Template("{% load classroom %}{% time due %}.").render(context)
    assert shown.endswith(">Mon 4 Jan 2027, 13:00 CET (Europe/Oslo)</time>.")
