from playwright.sync_api import expect

from tests.support.site import Site


def test_saving_a_file_updates_the_open_page_where_it_stands(new_page, tmp_path):
    site = Site(tmp_path, {"LEANWALL_LESSONS": str(tmp_path / "mine")}, options=["--no-worker"])
    site.run("new", "mine")
    file = tmp_path / "mine/01-basics/01-first-lesson.md"

    def edit(old, new):
        file.write_text(file.read_text().replace(old, new))

    with site:
        author, reader = new_page(), new_page()
        author.goto(site.owner_link())
        reader.goto(f"{site.url}/lessons/first-lesson/")
        author.goto(f"{site.url}/lessons/first-lesson/talk/")
        slide = author.locator(".slide:visible")
        while "The one thing" not in slide.inner_text():
            author.keyboard.press("ArrowRight")
        author.evaluate("window.wasNotReloaded = true")

        edit("## Conversations", "- A new slide before it\n\n## Conversations")
        edit("The one thing to remember.", "A better thing.")
        expect(slide).to_contain_text("A better thing.")
        expect(reader.get_by_text("A better thing.")).to_be_attached()

        edit("A better thing.", "A [broken](nowhere.md) thing.")
        expect(author.get_by_text("01-first-lesson.md:")).to_contain_text("Dead link")
        assert author.evaluate("window.wasNotReloaded")
        reader.reload()
        expect(reader.get_by_text("A better thing.")).to_be_attached()
        expect(reader.get_by_text("Dead link")).to_have_count(0)


def test_the_calculator_gives_the_worked_answer(new_page):
    page = new_page()
    page.goto("/lessons/recurrence/")
    for label, value in (("Calls", "30"), ("First wall", "3000"), ("Result size", "1500")):
        page.get_by_label(label, exact=True).fill(value)
    expect(page.locator("[data-shows]")).to_have_text(["46,500", "742,500", "$2.23"])
    page.locator("[name=cached]").select_option("At a tenth")
    expect(page.locator("[data-shows=cost]")).to_have_text("$0.35")


def test_every_kind_of_exercise_is_done_by_keyboard_on_a_phone(new_page, sign_up):
    page = new_page(360, 640)
    sign_up(page)
    page.goto("/lab/walls/editor/")
    page.get_by_role("textbox", name="Name").fill("mine")
    page.get_by_role("button", name="Save").first.press("Enter")
    expect(page.get_by_text("Every lab now offers")).to_be_visible()
    exercises = (
        ("agent-loop", "fifth-call", "A"),
        ("agent-loop", "who-runs-tools", "Space"),
        ("two-loads", "two-loads-worksheet", "A"),
        ("seeing-load", "sort-a-wall", "Space"),
        ("building-walls", "repair-the-policy", "ArrowDown"),
    )
    for lesson, id, key in exercises:
        page.goto("about:blank")
        page.goto(f"/lessons/{lesson}/#{id}")
        for _ in range(60):
            page.keyboard.press("Tab")
            is_submit, is_field = page.evaluate(
                "(all) => all.map((selector) => document.activeElement.matches(selector))",
                [f"#{id} [name=submit]", f"#{id} :is(textarea, [name=policy], [type=radio])"],
            )
            if is_submit:
                break
            if is_field:
                page.keyboard.press(key)
        page.keyboard.press("Enter")
        expect(page.locator(f"#{id}-receipt")).to_contain_text("Submitted")
        assert page.evaluate("document.documentElement.scrollWidth") <= 360
