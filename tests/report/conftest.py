import shutil

import pytest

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
    context, trouble = browser.new_context(offline=True), []

    def open_page(name):
        path = tmp_path / f"{name}.html"
        db.report(name, path)
        page = context.new_page()
        page.on("request", lambda sent: sent.url == path.as_uri() or trouble.append(sent.url))
        page.on("console", lambda said: said.type == "error" and trouble.append(said.text))
        page.on("pageerror", lambda error: trouble.append(error))
        page.goto(path.as_uri())
        assert page.locator(".figure").count() == page.locator(".figure .plot-container").count()
        return page

    yield open_page
    context.close()
    assert trouble == []
