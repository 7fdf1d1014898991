"""The page in a real browser, opened from a file."""

import shutil
from pathlib import Path

import pytest
from output.html.sample import HOSTILE, LONG

from checks.output.html.page import render

CHROMIUM = next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None)
pytestmark = pytest.mark.skipif(not CHROMIUM, reason="there is no chromium or google-chrome on the PATH")
playwright = pytest.importorskip("playwright.sync_api", reason="the browser tests need the `test` extra")
expect = playwright.expect


@pytest.fixture(scope="module")
def browser():
    with playwright.sync_playwright() as driver:
        yield driver.chromium.launch(executable_path=CHROMIUM, args=["--disable-gpu", "--disable-quic"])


@pytest.fixture
def visit(browser, checked):
    """Whatever a test does, the page asks for nothing but itself and reports no error."""
    pages, requests, errors = [], [], []

    def opened(text=LONG, anchor="", width=1300, *, catalogue=True, **settings):
        file = Path("report.html").resolve()
        file.write_text(render(checked({"notes.md": text}, catalogue=catalogue), None), encoding="utf-8")
        pages.append(page := browser.new_page(viewport={"width": width, "height": 800}, offline=True, **settings))
        page.on("request", lambda request: requests.append(request.url.partition("#")[0]))
        page.on("console", lambda each: errors.append(each))
        page.on("pageerror", lambda each: errors.append(each))
        page.goto(file.as_uri() + anchor)
        return page

    yield opened
    for page in pages:
        page.close()
    assert not errors and len({url for url in requests if not url.startswith("data:")}) == 1


def card(page):
    return page.locator("article:not(.help):visible")


@pytest.mark.parametrize("width", [1300, 360])
def test_a_link_opens_its_claim_on_load_beside_the_formula(width, visit):
    page = visit(anchor="#lower", width=width)
    expect(card(page)).to_contain_text("Left side")
    expect(page.locator(".row.current")).to_be_in_viewport(ratio=1)
    formula, panel = (page.locator(each).bounding_box() for each in (".row.current", "aside"))
    assert formula["x"] + formula["width"] <= panel["x"] or formula["y"] + formula["height"] <= panel["y"]
    assert page.evaluate("document.documentElement.scrollWidth") == width


def test_a_click_opens_a_formula_and_its_links_lead_on(visit):
    page = visit()
    expect(card(page)).to_have_count(0)
    page.locator(".row.refuted .body").scroll_into_view_if_needed()
    scrolled = page.evaluate("scrollY")
    page.click(".row.refuted .body")
    expect(card(page)).to_have_id("lower")
    assert page.evaluate("scrollY") == scrolled
    card(page).get_by_role("link", name="halved").first.click()
    expect(card(page)).to_have_id("halved")
    page.go_back()
    expect(card(page)).to_have_id("lower")


def test_the_keyboard_does_the_same(visit):
    page = visit()
    page.focus("[data-mark=lower]")
    for key, name in (("Tab", ""), ("Enter", "upper"), ("n", "halved"), ("p", "upper")):
        page.keyboard.press(key)
        if name:
            expect(page.locator(f"#{name}")).to_be_focused()
    page.keyboard.press("Escape")
    expect(card(page)).to_have_count(0)
    expect(page.locator("[data-mark=upper]")).to_be_focused()


def test_a_filter_keeps_the_paragraphs_with_that_verdict(visit):
    page = visit()
    page.click("button[data-filter=refuted]")
    expect(page.locator(".notes .paragraph:visible")).to_have_count(2)
    expect(page.locator(".notes .heading:visible")).to_have_text("Growth")
    page.evaluate("location.hash = 'not-larger'")
    expect(page.locator(".sentence.current")).to_be_in_viewport()
    expect(page.locator("button[data-filter='']")).to_have_attribute("aria-pressed", "true")


def test_filters_reload_and_back_keep_the_place(visit):
    page = visit(anchor="#lower")
    row = page.locator(".row.current")
    expect(row).to_be_in_viewport()
    page.evaluate("scrollBy(0, 100)")
    scrolled = page.evaluate("scrollY")
    page.click("button[data-filter=refuted]")
    expect(row).to_be_in_viewport()
    page.reload()
    expect(page.locator("button[data-filter=refuted]")).to_have_attribute("aria-pressed", "true")
    expect(row).to_be_in_viewport()
    page.click("button[data-filter='']")
    expect(row).to_be_in_viewport()
    page.evaluate(f"scrollTo(0, {scrolled})")
    page.click("nav .brand")
    expect(row).to_have_count(0)
    page.go_back()
    expect(row).to_be_in_viewport()
    assert page.evaluate("scrollY") == scrolled


def test_on_a_phone_the_legend_opens_and_a_wide_formula_shows_that_it_scrolls(visit):
    page = visit(width=360)
    expect(page.locator(".notes .more-right")).to_have_count(1)
    page.get_by_role("link", name="Legend").click()
    expect(page.locator(".help")).to_be_in_viewport()


def test_pointing_at_a_claim_traces_its_dependencies(visit):
    page = visit()
    page.hover("[data-node=halved]")
    expect(page.locator(".graph .lit")).to_have_count(3)


def test_the_command_can_be_copied(visit):
    page = visit(anchor="#lower", permissions=["clipboard-read", "clipboard-write"])
    card(page).get_by_role("button").last.click()
    expect(card(page).get_by_role("button").last).to_have_text("Copied")
    assert page.evaluate("navigator.clipboard.readText()").startswith("lemmacheck explain lower notes.md")
    card(page).get_by_role("button", name="Copy link").click()
    expect(card(page).get_by_role("button").first).to_have_text("Copied")
    assert page.evaluate("navigator.clipboard.readText()").endswith("report.html#lower")


def test_claims_open_without_scripts(visit):
    page = visit(java_script_enabled=False)
    page.click("[data-mark=upper]")
    expect(card(page)).to_have_id("upper")


def test_a_document_runs_nothing(visit):
    page = visit(HOSTILE, catalogue=False)
    assert page.title() != "ran" and page.locator("script").count() == 1
    expect(page.locator(".notes")).to_contain_text('<script>document.title = "ran"</script>')
