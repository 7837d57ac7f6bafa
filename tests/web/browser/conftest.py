"""The real command, and Chromium from PATH. Without Chromium these tests skip, except in CI."""

import os
import shutil
import subprocess
import sys

import pytest

from dxp_engine.web.host_link import kept_secret
from tests.web.browser.actions import BLANK

# The headless shell draws no toolbar for each window, which halves the cost of a test.
_PROGRAMS = "chromium-headless-shell", "chromium", "chromium-browser"
CHROMIUM = next(filter(None, map(shutil.which, _PROGRAMS)), None)
_FLAGS = [
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
]
# The board's wood grain is a noise filter, which is slow to draw without a graphics card.
_NO_GRAIN = """{
    const sheet = new CSSStyleSheet();
    sheet.replaceSync(".grain { display: none }");
    document.adoptedStyleSheets = [sheet];
}"""
_PATIENCE_MS = 60_000  # For a loaded machine. No test waits it out when all is well.


@pytest.fixture(scope="package")
def watched(tmp_path_factory):
    return tmp_path_factory.mktemp("event")


@pytest.fixture(scope="package")
def database(tmp_path_factory):
    return tmp_path_factory.mktemp("collection") / "games.db"


@pytest.fixture(scope="package")
def address(watched, database):
    options = ["--listen", "0", "--tt-size", "16", "--watch", str(watched), "--db", str(database)]
    command = [sys.executable, "-m", "dxp_engine", "web", *options]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            yield server.stdout.readline().split()[-1].partition("#")[0]
        finally:
            server.terminate()


# Playwright keeps an event loop running on this thread, which async tests elsewhere cannot share.
@pytest.fixture(scope="package")
def browser():
    if not CHROMIUM:
        stop = pytest.fail if os.environ.get("CI") else pytest.skip
        stop("the browser tests need Chromium (Debian: apt-get install chromium-headless-shell)")
    from playwright.sync_api import expect, sync_playwright

    expect.set_options(timeout=_PATIENCE_MS)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(
            executable_path=CHROMIUM, args=_FLAGS, timeout=_PATIENCE_MS
        )


def _open(browser, address, faults, host=False, **options):
    # Small and still, because drawing is much of what these tests cost.
    defaults = {"viewport": {"width": 820, "height": 600}, "reduced_motion": "reduce"}
    page = browser.new_page(**{"base_url": address} | defaults | options)
    page.add_init_script(_NO_GRAIN)
    if host:  # As if it had once opened the host's link
        page.add_init_script(f"try {{ localStorage.host = '\"{kept_secret()}\"' }} catch {{}}")
    page.set_default_timeout(_PATIENCE_MS)
    page.on("pageerror", faults.append)
    page.on("console", lambda m: "Content Security" in m.text and faults.append(m.text))
    return page


@pytest.fixture
def visitor(browser, address):
    """Return a function that opens a browser profile of its own. A script error fails the test."""
    pages, faults = [], []

    def visit(**options):
        pages.append(_open(browser, address, faults, **options))
        return pages[-1]

    yield visit
    for page in pages:
        page.close()
    assert not faults


@pytest.fixture(scope="package")
def window(browser, address):
    faults = []
    return _open(browser, address, faults, host=True), faults


@pytest.fixture
def page(window):
    """The host's window, with no stored value or analysis. To change the clock, use ``visitor``."""
    page, faults = window
    faults.clear()
    host = {"Host-Secret": kept_secret()}
    for analysis in page.request.get("/api/analyses", headers=host).json():
        page.request.delete(f"/api/analyses/{analysis['id']}", headers=host)
    yield page
    page.goto(BLANK)  # Of the same origin, with no script to store more.
    page.evaluate("localStorage.clear(); sessionStorage.clear()")
    assert not faults
