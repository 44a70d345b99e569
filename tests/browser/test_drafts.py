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
