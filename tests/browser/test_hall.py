"""A presenter, a projector and two students, on plain HTTP under a name that is not localhost."""

import re

import pytest
from playwright.sync_api import expect

from tests.support.site import Site


@pytest.fixture
def site(tmp_path, provider):
    with Site(tmp_path, provider.environment, options=("--host", "0.0.0.0")) as hall:
        assert "plain HTTP" in hall.log.read_text()
        hall.url = f"http://hall.test:{hall.port}"
        yield hall


def everyone_is_at(step, *pages):
    for page in pages:
        expect(page.locator("main")).to_have_attribute("data-step", str(step))


def jump(console, title):
    console.locator(".overview").evaluate("overview => overview.open = true")
    button = console.get_by_role("button", name=re.compile(title)).last
    button.click()
    return int(button.get_attribute("value"))


def test_a_poll_a_restart_and_the_rooms_experiment(site, new_page):
    console = new_page()
    console.goto(site.owner_link())
    assert not console.evaluate("isSecureContext")
    console.goto("/lessons/two-loads/talk/start/")
    console.get_by_role("button", name="Start the talk").click()
    with console.expect_popup() as opened:
        console.get_by_role("link", name="Open the projector window").click()
    projector = opened.value
    link = projector.locator("[data-link]").get_attribute("data-link")
    first, second = students = new_page(360, 640), new_page(360, 640)
    for student in students:
        student.goto(link)
        student.get_by_role("button", name="Follow as a guest").click()
    expect(console.get_by_text("2 following")).to_be_visible()

    everyone_is_at(jump(console, "Will the wall alone matter"), projector, *students)
    projector.get_by_role("button", name="Open voting").click()
    for student in students:
        student.get_by_label("Lean, by a lot").check()
        expect(student.get_by_text("Your vote is in")).to_be_visible()
    expect(projector.get_by_text("open: 2 votes")).to_be_visible()
    expect(projector.locator(".poll-results")).to_have_count(0)
    projector.keyboard.press("r")
    expect(first.get_by_role("row", name="Lean, by a lot 2")).to_be_visible()

    step = int(console.locator("main").get_attribute("data-step"))
    first.keyboard.press("ArrowLeft")
    console.keyboard.press("ArrowRight")
    everyone_is_at(step + 1, projector, second)
    everyone_is_at(step - 1, first)
    first.get_by_role("button", name="Back to live").click()
    everyone_is_at(step + 1, first)

    with site.stopped():
        expect(projector.get_by_text("Reconnecting")).to_be_visible()
        projector.keyboard.press("ArrowRight")
        everyone_is_at(step + 2, projector)
    everyone_is_at(step + 2, console, projector, *students)

    console.get_by_role("button", name="The room’s experiment").click()
    expect(projector.get_by_text("4 runs will read about")).to_be_visible()
    console.get_by_role("button", name="Run it live").click()
    expect(projector.get_by_text("4 of 4 runs have ended")).to_be_visible(timeout=60_000)
    expect(projector.get_by_role("row", name=re.compile("lean 2 of 2"))).to_be_visible()
    expect(projector.get_by_text("The room predicted: Lean, by a lot")).to_be_visible()
    expect(first.get_by_text("Passed.")).to_be_visible()
    assert len({student.get_by_text("Your seed is").inner_text() for student in students}) == 2

    console.on("dialog", lambda dialog: dialog.accept())
    console.get_by_role("button", name="End", exact=True).click()
    expect(second.get_by_text("The talk has ended")).to_be_visible()
    # Every device leaves by itself. Closing one in the middle of that can hang the browser.
    for page in (console, projector, *students):
        page.wait_for_url("**/review/")
    projector.close()
