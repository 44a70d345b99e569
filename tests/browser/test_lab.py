import re

from playwright.sync_api import expect

from tests.support.policies import BRIEF, BROKEN

WALL_COCKPITS = (
    "/lessons/two-loads/cockpit/?iteration=4",
    "/transcripts/venue-crowded-1000/",
    "/transcripts/exams-crowded-1000/",
    "/transcripts/editor-frozen-plain-1000/",
)


def test_the_wall_the_decision_and_the_stepper_are_on_a_laptops_first_screen(new_page):
    page = new_page(1280, 720)
    parts = {
        "wall": page.get_by_label("The wall", exact=True).get_by_role("img"),
        "decision": page.get_by_label("The decision"),
        "stepper": page.get_by_role("navigation", name="Iterations"),
    }
    for address in WALL_COCKPITS:
        page.goto(address)
        for name, part in parts.items():
            box = part.bounding_box()
            assert box["y"] + box["height"] <= 720, (address, name)


def test_the_wall_changes_as_a_policy_is_built_and_then_it_runs(new_page, sign_up, provider):
    sign_up(page := new_page())
    page.goto("/lab/walls/venue/")
    wall = page.get_by_label("The wall", exact=True)
    expect(wall).to_contain_text(re.compile(r"1,\d{3} extraneous"))
    page.get_by_label("Tool results", exact=True).select_option("brief")
    expect(wall).to_contain_text(re.compile(r"(?<![\d,])\d{3} extraneous"))
    page.get_by_label("Mask results after").fill("1")
    expect(wall).to_contain_text("8 missing")
    page.get_by_label("Mask results after").fill("")
    expect(wall).to_contain_text("0 missing")
    page.get_by_role("button", name="Save and run").scroll_into_view_if_needed()
    expect(wall.get_by_role("img")).to_be_in_viewport()
    page.get_by_role("link", name="Earlier").click()
    expect(page.get_by_label("The decision")).to_contain_text("get_pricing")
    expect(page.get_by_label("Tool results", exact=True)).to_have_value("brief")
    assert not provider.received

    page.get_by_role("button", name="Save and run").click()
    expect(page.locator(".verdict.passed")).to_be_visible()


def test_typed_code_outlives_an_error_a_lost_network_and_a_reload(new_page, sign_up):
    sign_up(page := new_page())
    page.goto("/lab/walls/venue/")
    page.get_by_label("Run my own build_wall").check()
    editor, blocks = page.get_by_label("Your code"), page.get_by_label("The blocks")
    file = {"name": "brief.py", "mimeType": "text/x-python", "buffer": BRIEF.encode()}
    page.get_by_label("Upload a .py file").set_input_files(file)
    expect(blocks).to_contain_text("In brief: ")
    editor.fill(BROKEN)
    expect(page.locator("#code-problem")).to_contain_text("line 2: KeyError")
    expect(blocks).to_contain_text("In brief: ")

    page.context.set_offline(True)
    editor.fill(BRIEF)
    page.get_by_role("button", name="Save", exact=True).click()
    expect(page.get_by_text("The server cannot be reached")).to_be_visible()
    page.context.set_offline(False)
    page.reload()
    expect(editor).to_have_value(BRIEF)
    expect(blocks).to_contain_text("In brief: ")

    page.get_by_role("button", name="Save", exact=True).click()
    expect(page.get_by_text("Every lab now offers my-crowded")).to_be_visible()
    expect(editor).to_have_value(BRIEF)
    assert page.evaluate("localStorage.length") == 0


def test_a_trial_fills_in_while_you_watch(new_page, sign_up, provider):
    sign_up(page := new_page())
    page.goto("/lab/trial/venue/")
    page.get_by_label("Seeds", exact=True).fill("6")
    expect(page.get_by_text("12 runs will read about")).to_be_visible()
    provider.open.clear()
    page.get_by_role("button", name="Start the trial").click()
    expect(page.get_by_text("0 of 12 runs have ended")).to_be_visible()
    provider.open.set()
    expect(page.get_by_text("The data supports lean over crowded")).to_be_visible()

    page.get_by_role("link", name="crowded, seed 2: failed").click()
    page.get_by_role("link", name="Fork from here").click()
    page.get_by_label("Policy").select_option("lean")
    page.get_by_role("button", name="Run the fork").click()
    expect(page.get_by_label("The original").locator(".verdict.failed")).to_be_visible()
    expect(page.get_by_label("The fork").locator(".verdict.passed")).to_be_visible()
