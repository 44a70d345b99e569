"""A console, a projector and two phones, on plain HTTP under a name that is not localhost."""

import re
from types import SimpleNamespace

import pytest
from playwright.sync_api import expect

from tests.support.provider import Fault, Provider
from tests.support.site import Site

FITS = "box => box.scrollHeight <= box.clientHeight + 1 && box.scrollWidth <= box.clientWidth + 1"

# One window's word that an earlier press failed, arriving after the other window's later press.
CROSSED_MESSAGE = """step => new BroadcastChannel(document.querySelector("main").dataset.address)
    .postMessage({ahead: {step, dark: false, isOffline: true}, state: {revision: 0}, pressedAt: 1})
"""


@pytest.fixture(scope="module")
def running(tmp_path_factory):
    folder, exposed = tmp_path_factory.mktemp("hall"), ("--host", "0.0.0.0")
    with Provider() as provider, Site(folder, provider.environment, options=exposed) as site:
        assert "plain HTTP" in site.log.read_text()
        site.url = f"http://hall.test:{site.port}"
        yield site, provider


def open_hall(site, new_page, lesson="two-loads"):
    console = new_page()
    console.goto(site.owner_link())
    assert not console.evaluate("isSecureContext")
    console.goto(f"/lessons/{lesson}/talk/start/")
    console.get_by_role("button", name="Start the talk").click()
    with console.expect_popup() as opened:
        console.get_by_role("link", name="Open the projector window").click()
    projector = opened.value
    link = projector.locator("[data-link]").get_attribute("data-link")
    phones = new_page(360, 640), new_page(360, 640)
    for phone in phones:
        phone.goto(link)
        phone.get_by_role("button", name="Follow as a guest").click()
    expect(console.get_by_text("2 following")).to_be_visible()
    console.on("dialog", lambda dialog: dialog.accept())
    preview = console.frame_locator("iframe[title='The present step']")
    return SimpleNamespace(console=console, projector=projector, phones=phones, preview=preview)


def everyone_is_at(step, *pages):
    for page in pages:
        expect(page.locator("main")).to_have_attribute("data-step", str(step))


def jump(hall, name):
    hall.console.locator(".overview").evaluate("overview => overview.open = true")
    button = hall.console.locator(".overview").get_by_role("button", name=re.compile(name)).first
    button.click()
    step = int(button.get_attribute("value"))
    everyone_is_at(step, hall.projector, hall.preview, *hall.phones)
    return step


def press(page, name):
    page.get_by_role("button", name=name).click()


def sees(text, *pages):
    for page in pages:
        expect(page.get_by_text(text).locator("visible=true").first).to_be_visible()


def end(hall):
    hall.console.get_by_role("button", name="End", exact=True).click()
    sees("Thank you", hall.projector)
    # Closing a page while it is leaving can hang the browser.
    for page in (hall.console, *hall.phones):
        page.wait_for_url("**/review/")


def test_a_half_filled_ballot_survives_the_presenter(site, new_page):
    hall = open_hall(site, new_page, "seeing-load")
    console, first = hall.console, hall.phones[0]

    step = jump(hall, "poll.*Sort this wall")
    press(console, "Open voting")
    pick = first.get_by_role("radio", name="extraneous").first
    pick.check()
    for key in ("q", "q", "ArrowRight", "ArrowLeft"):
        console.keyboard.press(key)
    everyone_is_at(step, first)
    press(console, "Hands")
    console.get_by_role("textbox", name="needed").first.fill("4")
    with first.expect_response(re.compile("/polls/")):
        press(console, "Add them to this round")
    sees("Not sent yet", first)
    expect(pick).to_be_checked()
    press(first, "Vote")
    sees("Your vote is in: 1 of 12 lines", first)
    press(console, "Reveal")
    sees("How many called it needed", hall.projector, hall.preview, *hall.phones)
    press(console, "Vote again")
    press(console, "Remove this round")
    sees("Your vote: 1 of 12 lines", first)
    assert hall.projector.locator(".stage:visible").evaluate(FITS)


def test_votes_hands_and_the_rooms_experiment_are_all_counted(site, provider, new_page):
    hall = open_hall(site, new_page)
    console, projector, (first, second) = hall.console, hall.projector, hall.phones

    jump(hall, "poll.*Will the wall alone matter")
    press(projector, "Open voting")
    for phone in hall.phones:
        phone.get_by_label("Lean, by a lot").check()
        sees("Your vote is in", phone)
    sees("open: 2 votes", projector, hall.preview)
    first.route("**/vote/", lambda route: route.abort())
    first.get_by_role("radio").first.check()
    sees("Not counted; your vote is still “Lean, by a lot”", first)
    first.unroute("**/vote/")
    press(first, "Send it again")
    sees("Your vote is in", first)

    for counts in ((12, 5, 1), (2, 3, 0)):
        press(console, "Hands")
        for field, count in zip(console.get_by_role("textbox").all(), counts, strict=False):
            field.fill(str(count))
        console.get_by_role("button", name="Add them to this round").dblclick()
        expect(console.locator(".hands:visible")).to_have_count(0)
    press(console, "Hands")
    totals = console.locator(".hands:visible output")
    expect(totals).to_contain_text(["14 so far", "8 so far", "1 so far"])
    sees("A show of hands", console)
    console.keyboard.press("Escape")
    expect(projector.locator(".poll-results")).to_have_count(0)

    jump(hall, "runs")  # The prediction is still open.
    press(console, "The room’s experiment")
    sees("4 runs will read about", projector, hall.preview)
    press(console, "Run it live")
    sees("4 of 4 runs have ended", projector, hall.preview)
    expect(projector.get_by_role("row", name=re.compile("lean 2 of 2"))).to_be_visible()
    sees("The room predicted:", projector, hall.preview)
    assert projector.locator(".stage:visible").evaluate(FITS)
    sees("Passed.", first)
    assert len({phone.get_by_text("Your seed is").inner_text() for phone in hall.phones}) == 2

    provider.behaviour = lambda body: Fault(401, "Incorrect API key")
    press(console, "One pair")
    press(console, "Run live")
    sees(re.compile("2 runs stopped: .*OPENAI_API_KEY"), console, projector)
    assert projector.locator(".stage:visible").evaluate(FITS)

    end(hall)
    sees("The room’s experiment", second, console)


def test_the_room_sees_only_what_was_chosen_and_allowed(site, new_page):
    hall = open_hall(site, new_page)
    console, projector, (author, other) = hall.console, hall.projector, hall.phones
    screens = projector, hall.preview, other

    press(author, "Ask")
    for text in ("A rude question", "A fair question"):
        author.get_by_label("Your question").fill(text)
        with author.expect_response("**/ask/"):
            press(author, "Send")
        sees(text, console)
    console.keyboard.press("q")
    sees("The presenter chooses", *screens)
    press(console.locator(".question", has_text="rude"), "Hide")
    press(console.locator(".question", has_text="fair"), "Choose")
    sees("A fair question", *screens)

    author.goto("/lessons/two-loads/")
    sheet = author.locator("#two-loads-worksheet")
    sheet.locator("[name=task]").fill("Plan a rota. " + "Every shift needs cover. " * 60 + "Fin.")
    press(sheet, "Submit")
    sheet.get_by_role("link", name="See version 1").click()
    console.get_by_text("Show a worksheet").click()
    sees("Nobody has allowed", console)
    press(author, "Allow it to be shown")
    press(console.locator(".question", has_text="Plan a rota"), "Show")
    sees("Plan a rota", *screens)
    assert projector.locator("[data-overlay]").evaluate(FITS)
    console.keyboard.press("PageDown")
    sees("Fin.", *screens)
    press(author, "Withdraw that")
    for screen in screens:
        expect(screen.get_by_text("Every shift")).to_have_count(0)

    hall.phones = (other,)
    end(hall)
    assert "rude" not in projector.content()
    projector.reload()
    sees("Thank you", projector)
    assert "question" not in projector.locator("body").inner_text()


def test_the_screens_stay_together(site, new_page):
    hall = open_hall(site, new_page, "recurrence")
    console, projector, (first, second) = hall.console, hall.projector, hall.phones
    laptop = console, projector, hall.preview

    step = jump(hall, "instrument")
    projector.get_by_label("Calls", exact=True).fill("77")
    expect(hall.preview.get_by_label("Calls", exact=True)).to_have_value("77")
    first.keyboard.press("ArrowLeft")
    projector.keyboard.press("ArrowRight")
    everyone_is_at(step + 1, *laptop, second)
    everyone_is_at(step - 1, first)
    press(first, "Back to live")
    everyone_is_at(step + 1, first)

    with site.stopped():
        sees("Reconnecting", projector)
        console.keyboard.press("PageDown")
        everyone_is_at(step + 2, *laptop)
        projector.keyboard.press("PageDown")
        everyone_is_at(step + 3, *laptop)
        console.keyboard.press("b")
        for screen in (projector, hall.preview):
            expect(screen.locator("body.blackout")).to_have_count(1)
        projector.evaluate(CROSSED_MESSAGE, step + 3)
    everyone_is_at(step + 3, *laptop, *hall.phones)
    projector.reload()
    expect(projector.locator("body.blackout")).to_have_count(1)

    projector.emulate_media(media="print")
    expect(projector.locator(".poll-slide .poll-lines:visible")).to_have_count(
        projector.locator(".poll-slide").count()
    )
    projector.emulate_media(media="screen")

    console.get_by_text("Use a phone as the remote").click()
    remote = new_page(360, 640)
    remote.goto(console.get_by_label("The pairing link").get_attribute("href"))
    with remote.expect_navigation():  # The buttons do nothing until the page's scripts have loaded.
        press(remote, "Use this phone")
    for _ in range(2):  # The first press lifts the blackout.
        press(remote, "Next →")
    everyone_is_at(step + 4, *laptop, *hall.phones)
    end(hall)
    remote.wait_for_url("**/review/")
    sees("Thank you", remote)
