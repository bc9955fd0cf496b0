"""The page at /, in Chromium."""

import pytest
from playwright.sync_api import expect
from serving import save, serving, trained

from sentiflow.workspace import Workspace

pytestmark = pytest.mark.slow

POSITIVE = "<i>glad</i>"


@pytest.fixture(scope="module")
def url(tmp_path_factory):
    workspace = Workspace(tmp_path_factory.mktemp("page"))
    save(trained(labels=("sad", POSITIVE)), workspace.classifier("nblr"))
    with serving(workspace, "--model", "nblr", token="sesame") as server:
        yield server.url


@pytest.fixture
def page(browser, url):
    """On a phone, having been asked for the token."""
    page, requests, errors = browser.new_page(viewport={"width": 360, "height": 740}), [], []
    page.on("request", lambda request: requests.append(request.url))
    page.on("pageerror", lambda error: errors.append(error))
    page.goto(url)
    page.get_by_role("button", name="Try an example").click()
    expect(page.get_by_role("alert")).to_contain_text("needs its access token")
    page.get_by_label("Access token").fill("sesame")
    yield page
    page.close()
    assert not errors
    assert all(request.startswith(url) for request in requests)


def analyse(page, review):
    page.get_by_label("Review").fill(review)
    page.get_by_role("button", name="Analyse").click()


def test_the_verdict_is_shown_with_the_right_words_marked_even_after_emoji(page):
    analyse(page, "😀👍🏽 好吃: great, lovely; awful")
    expect(page.locator("#verdict")).to_have_text(POSITIVE)
    expect(page.locator("mark")).to_have_text(["great", "lovely", "awful"])
    expect(page.locator("mark.against")).to_have_text(["awful"])
    analyse(page, "zzz")
    expect(page.locator("#unsure")).to_be_visible()
    expect(page.locator("mark")).to_have_count(0)


def test_a_review_is_never_markup(page):
    analyse(page, "&lt;img src=x onerror=alert(1)&gt; <svg onload=alert(1)> <b>great</b>")
    expect(page.locator("#review")).to_have_text(
        "<img src=x onerror=alert(1)> <svg onload=alert(1)> great"
    )
    expect(page.locator("#result :is(img, svg)")).to_have_count(0)


def test_a_long_review_fits_the_screen_and_a_longer_one_is_refused_politely(page):
    analyse(page, "x" * 500 + " It was dreadful." * 200)
    expect(page.locator("#verdict")).to_have_text("sad")
    assert page.evaluate("document.documentElement.scrollWidth") == 360
    analyse(page, "great " * 4_000)
    expect(page.get_by_role("alert")).to_contain_text("too long")
    expect(page.locator("#result")).to_be_hidden()
