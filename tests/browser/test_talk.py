import re

import pytest
from playwright.sync_api import expect

from course import config
from course.markup.folder import lesson_files
from course.markup.source import slug_of

OVERFLOWING_STEPS = """() => {
  const overflowing = [];
  for (let step = 1; step <= Number(document.querySelector(".talk").dataset.last); step++) {
    const boxes = [document.documentElement, document.querySelector(".slide:not([hidden]) .stage")];
    if (boxes.some((b) => b.scrollHeight > b.clientHeight + 1 || b.scrollWidth > b.clientWidth + 1))
      overflowing.push(step);
    document.body.dispatchEvent(new KeyboardEvent("keydown", { key: "ArrowRight", bubbles: true }));
  }
  return overflowing;
}"""


@pytest.mark.parametrize("screen", [(1280, 720), (1024, 768)])
def test_nothing_runs_off_the_screen(new_page, screen):
    page = new_page(*screen)
    for file in lesson_files(config.shipped("lessons")):
        page.goto(f"/lessons/{slug_of(file)}/talk/")
        assert page.evaluate(OVERFLOWING_STEPS) == [], file.name
        expect(page).to_have_url(
            f"{page.url.partition('?')[0]}?step={page.get_attribute('.talk', 'data-last')}"
        )


def test_a_swipe_moves_on(new_page):
    page = new_page(360, 640, has_touch=True)
    page.goto("/lessons/two-loads/talk/")
    touch = page.context.new_cdp_session(page)
    for kind, points in (("Start", [300]), ("Move", [200]), ("Move", [100]), ("End", [])):
        at = [{"x": x, "y": 300} for x in points]
        touch.send("Input.dispatchTouchEvent", {"type": f"touch{kind}", "touchPoints": at})
    expect(page).to_have_url(re.compile(r"\?step=2$"))
