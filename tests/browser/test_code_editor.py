from playwright.sync_api import expect


def test_code_is_indented_undone_left_run_and_kept_by_keyboard(new_page, sign_up):
    sign_up(page := new_page())
    page.goto("/lessons/recurrence/")
    editor, keys = page.get_by_label("Your code"), page.keyboard
    editor.fill("def bill(walls, price, cached_share):")
    keys.type("\nx = 1\nreturn x / 0")
    code = "def bill(walls, price, cached_share):\n    x = 1\n    return x / 0"
    expect(editor).to_have_value(code)
    expect(page.locator(".line-numbers")).to_have_attribute("data-numbers", "1\n2\n3")
    keys.press("ControlOrMeta+A")
    keys.press("Tab")
    expect(editor).to_have_value("    " + code.replace("\n", "\n    "))
    keys.press("ControlOrMeta+Z")
    expect(editor).to_have_value(code)
    keys.press("Shift+Tab")
    expect(editor).to_have_value(code.replace("    ", ""))
    keys.press("ControlOrMeta+Z")
    for key in ("Escape", "Tab", "Tab", "Enter"):
        keys.press(key)
    expect(page.get_by_text("Your line 3").first).to_be_visible()
    expect(page.get_by_text("Draft saved")).to_be_visible()
    page.reload()
    expect(editor).to_have_value(code)
