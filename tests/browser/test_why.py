import json

from playwright.sync_api import expect

from tests.support.planted import PLANT, deletes_if, log_with


def test_a_search_shows_its_cause_live_and_a_fork_without_it_decides_otherwise(
    new_page, sign_up, provider
):
    provider.behaviour = deletes_if(PLANT)
    sign_up(page := new_page())
    page.goto("/lab/import/")
    page.locator("textarea").fill(json.dumps(log_with(PLANT)))
    page.locator("main form button.primary").click()
    page.wait_for_url("**/transcripts/**")
    page.goto(decision := f"{page.url}?iteration=4")

    page.get_by_role("link", name="Why?").click()
    page.get_by_label("The most calls").press("Enter")  # Only a button may send the wall.
    provider.open.clear()
    page.get_by_role("button", name="Send to openai/scripted").dblclick()
    expect(page.get_by_text("Call 1 of at most 96")).to_be_visible()
    provider.open.set()
    expect(page.locator(".blocks mark.cause")).to_have_text(PLANT)

    page.goto(decision)
    page.get_by_role("link", name="Fork from here").click()
    page.get_by_label("Remove block 4").check()
    page.get_by_role("button", name="Send to openai/scripted").click()
    expect(page.get_by_label("The fork", exact=True)).to_contain_text('read(path="next")')
    expect(page.get_by_label("The original", exact=True)).to_contain_text('delete(path="cache")')
