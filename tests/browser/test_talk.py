import re

import pytest
from playwright.sync_api import expect

from course import config
from course.markup.folder import lesson_files
from course.markup.source import slug_of

OVERFLOWING_STEPS = """() => {
  const overflowing = [];
  for (let step = 1; step <= Number(document.querySelector(".slides").dataset.last); step++) {
    const boxes = [document.documentElement, document.querySelector(".slide:not([hidden]) .stage")];
    if (boxes.some((b) => b.scrollHeight > b.clientHeight + 1 || b.scrollWidth > b.clientWidth + 1))
      overflowing.push(step);
    const texts = document.createTreeWalker(document.querySelector(".slide:not([hidden])"), 4);
    while (texts.nextNode()) {
      const { data, parentElement: at } = texts.currentNode;
      const isBody = data.trim() && at.checkVisibility() && !at.closest("math, sub, sup");
      if (isBody && parseFloat(getComputedStyle(at).fontSize) < 19.99) overflowing.push(data);
    }
    document.body.dispatchEvent(new KeyboardEvent("keydown", { key: "ArrowRight", bubbles: true }));
  }
  return overflowing;
}"""


@pytest.mark.parametrize("screen", [(1280, 720), (1024, 768)])
def test_nothing_runs_off_the_screen_and_no_text_is_under_20_px(new_page, screen):
    page = new_page(*screen)
    for file in lesson_files(config.shipped("lessons")):
        page.goto(f"/lessons/{slug_of(file)}/talk/")
        assert page.evaluate(OVERFLOWING_STEPS) == [], file.name
        expect(page).to_have_url(
            f"{page.url.partition('?')[0]}?step={page.get_attribute('.slides', 'data-last')}"
        )


def test_a_swipe_moves_on(new_page):
    page = new_page(360, 640, has_touch=True)
    page.goto("/lessons/two-loads/talk/")
    touch = page.context.new_cdp_session(page)
    for kind, points in (("Start", [300]), ("Move", [200]), ("Move", [100]), ("End", [])):
        at = [{"x": x, "y": 300} for x in points]
        touch.send("Input.dispatchTouchEvent", {"type": f"touch{kind}", "touchPoints": at})
    expect(page).to_have_url(re.compile(r"\?step=2$"))


def test_printing_gives_one_whole_slide_a_page(new_page):
    page = new_page()
    page.goto("/lessons/two-loads/talk/?step=3")
    pdf = page.pdf(prefer_css_page_size=True)
    assert len(re.findall(rb"/Type /Page\b", pdf)) == page.locator(".slide").count()
    page.emulate_media(media="print")
    expect(page.locator(".turn:visible")).to_have_count(page.locator(".turn").count())
    expect(page.locator(".script:visible")).to_have_count(0)
