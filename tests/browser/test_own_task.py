from playwright.sync_api import expect

from tests.support.tasks import FILLED, misled_by_noise


def test_a_worksheet_becomes_a_two_by_two_that_is_handed_in(new_page, sign_up, provider):
    provider.behaviour, page = misled_by_noise, new_page()
    sign_up(page)
    page.goto("/lessons/two-loads/")
    page.get_by_label("Intrinsic item 1").fill("Read the results")
    page.get_by_label("(a) An expensive").fill(FILLED["question"])
    page.get_by_role("button", name="Test this").click()

    expect(page.get_by_label("The question")).to_have_value(FILLED["question"])
    page.get_by_label("Options").fill(FILLED["options"])
    page.get_by_label("The right answer").fill("c42")
    page.get_by_label("Read the results").fill("c41: tests pass")
    page.get_by_label("Seeds").fill("2")
    page.get_by_text("Or paste a document").click()
    page.route("**/draft/", lambda request: request.abort())
    page.get_by_label("The document").fill(f"c42: 3 tests fail\n{FILLED['extraneous']}")
    page.get_by_label("c42: 3 tests fail", exact=True).check()
    expect(page.get_by_text("Not saved yet")).to_be_visible()
    page.reload()
    page.unroute("**/draft/")
    expect(page.get_by_label("c42: 3 tests fail", exact=True)).to_be_checked()
    expect(page.get_by_text("nothing in it looks unfair")).to_be_visible()
    expect(page.get_by_text("4 runs will read about")).to_be_visible()

    page.get_by_role("button", name="Run the experiment").click()
    page.get_by_role("button", name="Attach this to my worksheet").click(timeout=60_000)
    page.locator("form.worksheet").get_by_role("button", name="Submit").click()
    page.wait_for_url("**/*-receipt")
    page.goto("/my-work/")
    page.get_by_role("link", name="Two loads in your own field").click()
    expect(page.locator(".two-by-two .rate span")).to_have_text(["0 of 2 passed", "2 of 2 passed"])
