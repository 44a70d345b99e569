import pytest
from axe_playwright_python.sync_playwright import Axe

PAGES = (
    "/",
    "/start/",
    "/lessons/two-loads/",
    "/lessons/recurrence/",
    "/lessons/seeing-load/",
    "/lessons/building-walls/",
    "/lessons/self-observation/",
    "/glossary/",
    "/search/?q=cache",
    "/classes/demo/thoughts/",
    "/classes/demo/knowledge/",
    "/thoughts/1/",
    "/talks/check/",
    "/join/",
    "/lessons/two-loads/talk/?step=5",
    "/lessons/two-loads/cockpit/?iteration=4",
    "/lessons/two-loads/beside/two-lines/",
    "/transcripts/venue-crowded-1000/",
    "/transcripts/venue-crowded-1000/sort/",
    "/transcripts/venue-crowded-1000/fork/4/",
    "/transcripts/exams-crowded-1000/",
    "/lab/",
    "/lab/walls/editor/",
    "/lab/trial/venue/",
    "/lab/import/",
    "/settings/models/",
    "/submissions/",
    "/classes/",
    "/classes/demo/",
    "/classes/demo/people/",
    "/classes/demo/lessons/",
    "/classes/demo/gradebook/",
    "/classes/demo/exercises/two-loads-worksheet/",
    "/accounts/password/set/",
)
WCAG_AA = {"runOnly": ["wcag2a", "wcag2aa", "wcag21a", "wcag21aa", "wcag22aa"]}


@pytest.mark.parametrize(("scheme", "width"), [("light", 1280), ("dark", 360)])
def test_pages_meet_wcag_and_never_scroll_sideways(new_page, site, scheme, width):
    page = new_page(width, color_scheme=scheme)
    site.run("demo", "--students", "4")
    site.run("engine-audit")
    page.goto(site.owner_link())
    for address in PAGES:
        assert page.goto(address).ok, address
        assert page.evaluate("document.documentElement.scrollWidth") <= width, address
        found = Axe().run(page, options=WCAG_AA)
        assert not found.violations_count, f"{address}\n{found.generate_report()}"
