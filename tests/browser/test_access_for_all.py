import re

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
WCAG_AA = {
    "runOnly": ["wcag2a", "wcag2aa", "wcag21a", "wcag21aa", "wcag22aa"],
    "resultTypes": ["violations"],
}


def pages_with_rows(owner):
    talk = owner.post("/lessons/two-loads/talk/start/", data={"rehearsal": ""})
    at, code = talk.url.path, re.search(r"Code <b>(\w+)", talk.text)[1]
    owner.post(f"{at}drive/", data={"do": "go", "step": 2})
    owner.post(f"{at}drive/", data={"do": "open", "subject": "which-venue"})
    queue = owner.get("/classes/demo/exercises/two-loads-worksheet/").text
    work = re.search(r"/grade/([\w-]+)/", queue)[1]
    game = owner.post("/lab/play/venue/", data={"arm": "lean", "seed": 1, "pages": 1})
    trial = owner.post("/lab/trial/venue/", data={"arms": "lean", "n": 2, "seed": 1, "pages": 1})
    talks = (at, f"{at}screen/", f"/join/{code}/", f"{at}review/")
    return (
        *talks,
        f"/classes/demo/grade/{work}/",
        f"/submissions/{work}/",
        game.url.path,
        trial.url.path,
    )


@pytest.mark.parametrize(("scheme", "width"), [("light", 1280), ("dark", 360)])
def test_pages_meet_wcag_and_never_scroll_sideways(new_page, site, scheme, width):
    page = new_page(width, color_scheme=scheme)
    site.run("demo", "--students", "4")
    site.run("engine-audit")
    faults = []

    def check(address):
        assert page.goto(address).ok, address
        if page.evaluate("document.documentElement.scrollWidth") > width:
            faults.append(f"{address} scrolls sideways")
        if (found := Axe().run(page, options=WCAG_AA)).violations_count:
            faults.append(f"{address}\n{found.generate_report()}")

    for address in ("/accounts/login/", "/accounts/signup/"):
        check(address)
    page.goto(site.owner_link())
    for address in (*PAGES, *pages_with_rows(site.client())):
        check(address)
    assert not faults, "\n".join(faults)
