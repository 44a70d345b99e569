import pytest
from playwright.sync_api import expect

LESSON = "/lessons/two-loads/"


def test_words_typed_while_saving_fails_survive_a_reload(new_page, sign_up):
    sign_up(page := new_page())
    page.goto(LESSON)
    page.route("**/draft/", lambda route: route.abort())
    page.get_by_label("(a)").fill("Typed in a tunnel")
    expect(page.get_by_text("the server cannot be reached")).to_be_visible()
    page.reload()
    expect(page.get_by_label("(a)")).to_have_value("Typed in a tunnel")
    page.unroute("**/draft/")
    expect(page.get_by_text("Draft saved")).to_be_visible()
    assert page.evaluate("localStorage.length") == 0


def test_two_tabs_show_both_versions(new_page, sign_up):
    sign_up(first := new_page())
    second = first.context.new_page()
    for tab in (first, second):
        tab.goto(LESSON)
    first.get_by_label("(a)").fill("From the first")
    expect(first.get_by_text("Draft saved")).to_be_visible()
    second.get_by_label("(a)").fill("From the second")
    expect(second.locator("[data-rivals]")).to_contain_text("From the first")
    second.get_by_role("button", name="Keep this version").click()
    expect(second.locator("[data-rivals]")).to_be_empty()
    expect(second.get_by_label("(a)")).to_have_value("From the second")


def test_a_worksheet_can_be_submitted_without_javascript(new_page, sign_up):
    sign_up(page := new_page(java_script_enabled=False))
    page.goto(LESSON)
    page.get_by_label("Intrinsic item 1").fill("judge")
    page.get_by_label("Intrinsic item 2").fill("count")
    page.get_by_label("(d)").select_option(label="Item 2")
    page.get_by_role("button", name="Submit").click()
    expect(page.get_by_text("It leaves (a), (c), (e), (f) empty")).to_be_visible()
    expect(page.get_by_label("(g)")).to_have_value("judge")


def test_a_draft_typed_offline_is_saved_once_the_network_is_back(new_page, sign_up):
    sign_up(page := new_page())
    page.goto(LESSON)
    page.context.set_offline(True)
    page.get_by_label("(a)").fill("Typed on a train")
    expect(page.get_by_text("the server cannot be reached")).to_be_visible()
    page.context.set_offline(False)
    expect(page.get_by_text("Draft saved")).to_be_visible()


def test_a_draft_outlasts_an_expired_sign_in(new_page, sign_up, site):
    username = sign_up(page := new_page())
    page.goto(LESSON)
    page.context.clear_cookies(name="sessionid")
    page.get_by_label("(a)").fill("Typed after midnight")
    expect(page.get_by_text("you are signed out")).to_be_visible()
    page.context.new_page().goto(site.run("sign-in", username)["path"])
    expect(page.get_by_text("Draft saved")).to_be_visible()
    page.get_by_role("button", name="Submit").click()
    expect(page.get_by_text("receipt")).to_be_visible()


def test_signing_out_clears_unsent_words_from_a_shared_computer(new_page, sign_up):
    sign_up(page := new_page())
    page.goto(LESSON)
    page.route("**/draft/", lambda route: route.abort())
    page.get_by_label("(a)").fill("Private")
    assert page.evaluate("localStorage.length") == 1
    page.once("dialog", lambda question: question.accept())
    page.get_by_role("button", name="Sign out").click()
    expect(page.get_by_role("link", name="Create an account")).to_be_visible()
    assert page.evaluate("localStorage.length") == 0


@pytest.mark.parametrize("first_tab_closes", [False, True])
def test_words_typed_offline_in_two_tabs_are_both_offered(new_page, sign_up, first_tab_closes):
    sign_up(first := new_page())
    context = first.context
    second = context.new_page()
    for tab in (first, second):
        tab.goto(LESSON)
    context.route("**/draft/", lambda route: route.abort())
    for tab, words in ((first, "From the first"), (second, "From the second")):
        tab.get_by_label("(a)").fill(words)
        expect(tab.get_by_text("the server cannot be reached")).to_be_visible()
    if first_tab_closes:
        first.close()
        second.reload()
    context.unroute("**/draft/")
    second.wait_for_function("() => localStorage.length === 0")
    second.reload()
    for words in ("From the first", "From the second"):
        expect(second.locator("[data-rivals]")).to_contain_text(words)


def test_a_submit_that_cannot_get_through_says_so_beside_the_button(new_page, sign_up):
    sign_up(page := new_page())
    other = page.context.new_page()
    for tab in (page, other):
        tab.goto(LESSON)
    page.get_by_label("(a)").fill("Mine")
    expect(page.get_by_text("Draft saved")).to_be_visible()

    def refusal_on(tab):
        tab.get_by_role("button", name="Submit").click()
        return expect(tab.locator("[data-refusal]"))

    page.context.set_offline(True)
    refusal_on(page).to_contain_text("Not handed in: the server cannot be reached. Try again")
    page.context.set_offline(False)
    other.get_by_label("(a)").fill("A rival")
    refusal_on(other).to_contain_text("Not handed in: this was changed in another tab")
    page.context.clear_cookies(name="sessionid")
    refusal_on(page).to_contain_text("Not handed in: you are signed out. Sign in again")


def test_warnings_follow_the_words(new_page, sign_up):
    sign_up(page := new_page())
    page.goto(LESSON)
    page.get_by_role("button", name="Submit").click()
    expect(page.get_by_text("The worksheet is empty")).to_be_in_viewport()
    page.get_by_label("(a)").fill("A task")
    expect(page.get_by_text("The worksheet is empty")).to_be_hidden()

    page.get_by_role("button", name="Submit").click()
    expect(page.get_by_text("It leaves (b)")).to_be_visible()
    expect(changes := page.get_by_text("Changes not handed in")).to_be_hidden()
    page.get_by_label("(e)").fill("A solver")
    expect(page.get_by_text("Draft saved")).to_be_visible()
    page.reload()
    expect(changes).to_be_visible()
    expect(page.get_by_text("It leaves (b)")).to_be_hidden()
    page.get_by_label("(e)").fill("")
    expect(changes).to_be_hidden()


def test_a_long_item_wraps_and_its_removal_can_be_undone(new_page, sign_up):
    sign_up(page := new_page())
    page.goto(LESSON)
    item, words = page.get_by_label("Intrinsic item 1"), "a long item " * 20
    item.fill(words)
    assert item.evaluate(
        "box => box.clientHeight > 100 && box.scrollHeight <= box.clientHeight + 1"
    )
    page.get_by_role("button", name="Remove").first.click()
    page.get_by_role("button", name="Undo: put back").click()
    expect(item).to_have_value(words)


def test_a_visitors_marks_on_a_sort_are_there_after_signing_in(new_page, sign_up):
    username = sign_up(new_page())
    (page := new_page()).goto("/transcripts/venue-lean-1000/sort/")
    for mark in (marks := page.get_by_role("radio", name="needed")).all():
        mark.check()
    page.get_by_role("button", name="Show the ground truth").click()
    expect(page.get_by_text("marked needed, but it is extraneous").first).to_be_visible()
    page.get_by_role("button", name="Send these to my worksheet").click()
    page.get_by_label("Username").fill(username)
    page.get_by_label("Password").fill("a placeholder phrase")
    page.get_by_role("button", name="Sign in").click()
    expect(page.locator(":checked")).to_have_count(12)
    expect(marks.first).to_be_checked()


def test_so_are_marks_that_were_not_yet_checked(new_page):
    (page := new_page()).goto("/transcripts/venue-lean-1000/sort/")
    page.get_by_role("radio", name="extraneous").first.check()
    page.get_by_role("link", name="Create an account").click()
    page.get_by_label("Username").fill("a-sorter")
    page.get_by_label("Password").fill("a placeholder phrase")
    page.get_by_role("button", name="Create the account").click()
    expect(page.get_by_role("radio", name="extraneous").first).to_be_checked()
    expect(page.get_by_role("button", name="Show the ground truth")).to_be_visible()
