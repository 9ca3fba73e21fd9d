import shutil

import pytest

from tests.report.pages import Page
from tests.report.samples import DESK, PHONE

QUIET = ["--disable-gpu", "--disable-quic", "--disable-background-networking"]


@pytest.fixture(scope="package")
def browser():
    playwright = pytest.importorskip("playwright.sync_api")
    if not (chromium := shutil.which("chromium")):
        pytest.skip("chromium is not on PATH")
    with playwright.sync_playwright() as driver:
        launched = driver.chromium.launch(executable_path=chromium, args=QUIET)
        yield launched
        launched.close()


@pytest.fixture
def visit(browser, db, tmp_path):
    """Open a saved result's page. It may neither ask for anything nor complain."""
    contexts, trouble = [], []

    def open_page(name, width=DESK):
        path = tmp_path / f"{name}.html"
        if not path.exists():
            db.report(name, path)
        screen = {"viewport": {"width": width, "height": 800}, "has_touch": width == PHONE}
        contexts.append(browser.new_context(offline=True, **screen))
        page = contexts[-1].new_page()
        page.on("request", lambda sent: sent.url == path.as_uri() or trouble.append(sent.url))
        page.on("console", lambda said: said.type == "error" and trouble.append(said.text))
        page.on("pageerror", lambda error: trouble.append(error))
        page.goto(path.as_uri())
        assert page.locator(".figure").count() == page.locator(".figure .plot-container").count()
        return page

    yield open_page
    for context in contexts:
        context.close()
    assert trouble == []


@pytest.fixture
def read(anywhere, tmp_path):
    """A saved result's page, as its file has it."""

    def read_page(name, **options):
        anywhere.report(name, tmp_path / "page.html", **options)
        return Page(tmp_path / "page.html")

    return read_page
