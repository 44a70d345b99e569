import os
import shutil
import uuid

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.support.needs import require
from tests.support.provider import Provider, book_a_venue
from tests.support.site import Site

BROWSERS = ("chromium", "chromium-browser", "google-chrome")
UNUSED_FEATURES = (
    # Chromium would draw its own toolbar as web pages, which takes a second for each new window.
    "InitialWebUI",
    "WebUIOmniboxAimPopup",
    "WebUIOmniboxPopup",
    "WebUIReloadButton",
    "SpareRendererForSitePerProcess",
    # This list replaces Playwright's own, so the rest repeat that.
    "AvoidUnnecessaryBeforeUnloadCheckSync",
    "AvoidCorsURLLoaderRestartOnRedirect",
    "DestroyProfileOnBrowserClose",
    "HttpsFirstBalancedModeAutoEnable",
    "HttpsUpgrades",
    "LensOverlay",
    "MediaRouter",
    "OptimizationHints",
    "PaintHolding",
    "RenderDocument",
    "SuppressFullscreenFromUnfocusedView",
    "ThirdPartyStoragePartitioning",
    "Translate",
)
FLAGS = (
    "--host-resolver-rules=MAP hall.test 127.0.0.1",
    "--disable-gpu",
    "--disable-software-rasterizer",
    f"--disable-features={','.join(UNUSED_FEATURES)}",
)
expect.set_options(timeout=30_000)


@pytest.fixture(scope="module")
def browser():
    path = os.environ.get("LEANWALL_TEST_BROWSER") or next(
        filter(None, map(shutil.which, BROWSERS)), None
    )
    require(path, "needs Chromium on PATH, or its path in LEANWALL_TEST_BROWSER")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path, args=FLAGS)


@pytest.fixture(scope="session")
def running(tmp_path_factory):
    with (
        Provider() as provider,
        Site(tmp_path_factory.mktemp("site"), provider.environment) as site,
    ):
        yield site, provider


@pytest.fixture
def site(running):
    return running[0]


@pytest.fixture
def provider(running):
    server = running[1]
    server.received, server.script, server.behaviour = [], [], book_a_venue
    yield server
    server.open.set()


@pytest.fixture
def new_page(browser, site):
    """Each page is a different person. A script error or a broken policy fails the test."""
    contexts, faults = [], []

    def open_page(width=1280, height=720, **options):
        viewport = {"width": width, "height": height}
        contexts.append(browser.new_context(base_url=site.url, viewport=viewport, **options))
        contexts[-1].on("weberror", lambda fault: faults.append(fault.error))
        contexts[-1].on(
            "console", lambda line: "Security" in line.text and faults.append(line.text)
        )
        return contexts[-1].new_page()

    yield open_page
    for context in contexts:
        context.close()
    assert not faults


@pytest.fixture
def sign_up():
    def fill_in(page):
        username = f"student-{uuid.uuid4().hex[:8]}"
        page.goto("/accounts/signup/")
        page.get_by_label("Username").fill(username)
        page.get_by_label("Password").fill("a placeholder phrase")
        page.get_by_role("button", name="Create the account").click()
        expect(page.get_by_role("button", name="Sign out")).to_be_visible()
        return username

    return fill_in
