from playwright.sync_api import expect


def test_a_worksheet_is_graded_by_keyboard(new_page, site):
    page = new_page()
    page.goto(site.run("demo", "--students", "12")["sign_in"]["instructor"])
    page.goto("/classes/demo/exercises/two-loads-worksheet/")
    with page.expect_navigation():
        page.keyboard.press("N")  # As with Caps Lock on.
    graded = page.url
    with page.expect_navigation():
        for key in ("2", "1", "2", "0", "F", "Enter"):
            page.keyboard.press(key)
    assert page.url != graded
    page.goto(graded)
    expect(page.get_by_role("table")).to_contain_text("6.25")
    expect(page.get_by_label("For the instructor’s attention")).to_be_checked()
