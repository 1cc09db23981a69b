"""The page in a real browser."""

import re
from pathlib import Path

from playwright.sync_api import sync_playwright

from verify.report.html_report import html_text
from verify.report.wording import printable

FLAGS = ["--disable-gpu", "--disable-quic", "--disable-background-networking"]


def brightness(page):
    colour = page.evaluate("getComputedStyle(document.body).backgroundColor")
    return sum(map(int, re.findall(r"\d+", colour)[:3])) / 3


def shown(page):
    return [name.split()[0] for name in page.locator(".title code:visible").all_inner_texts()]


def check_text_stays_text(page, markup):
    assert page.locator("script").count() == 1
    for selector in (".title code", "h2", ".clause", ".says", ".source .taken"):
        assert markup in page.locator(selector).first.text_content()


def check_filter(page):
    assert shown(page)[0] == "lock/broken"
    assert len(shown(page)) == 6
    page.keyboard.press("/")
    page.keyboard.type("NEVER proved")
    assert shown(page) == ["lock/good"]
    assert page.locator("#shown").inner_text() == "1 of 6 shown"
    page.keyboard.press("ControlOrMeta+A")
    page.keyboard.press("Delete")
    page.keyboard.press("Tab")
    page.keyboard.press("Space")
    assert sorted(shown(page)) == ["lock/good", "lock/known", "lock/open"]
    page.keyboard.press("Space")


def check_steps_by_keyboard(page):
    page.locator("#theme").focus()
    for key in ("Tab", "Tab", "ArrowRight", "ArrowRight"):
        page.keyboard.press(key)
    step = page.locator(".result").first.locator(".step:visible")
    assert step.get_attribute("data-label") == "Step 2"
    assert step.locator("mark .bit").all_inner_texts() == ["1", "0", "0", "1"]
    assert step.locator(".flipped").get_attribute("title") == "bit 0"
    assert "if IsFree() then" in step.locator(".taken").inner_text()
    assert "holders[core] = '1';" in step.locator(".source").inner_text()
    page.keyboard.press("End")
    assert "BitCount(holders) <= 1 is FALSE" in step.inner_text()
    page.keyboard.press("Shift+Tab")
    page.keyboard.press("Enter")
    assert step.count() == 0


def check_themes(page):
    assert brightness(page) > 200
    page.emulate_media(color_scheme="dark")
    assert brightness(page) < 50
    page.reload()
    page.locator("#theme").press("Enter")
    assert brightness(page) > 200


def test_the_page(results, markup, installed):
    path = Path("report.html").absolute()
    path.write_text(html_text(results), encoding="utf-8")
    problems, requests = [], set()
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=installed("chromium"), args=FLAGS)
        page = browser.new_page(color_scheme="light")
        for event in ("dialog", "pageerror", "console"):
            page.on(event, lambda problem: problems.append(problem))
        page.on("request", lambda request: requests.add(request.url))
        page.goto(path.as_uri())
        check_text_stays_text(page, printable(markup))
        check_filter(page)
        check_steps_by_keyboard(page)
        check_themes(page)
        page.set_viewport_size({"width": 400, "height": 800})
        assert page.evaluate("document.documentElement.scrollWidth") <= 400
        browser.close()
    assert (problems, requests) == ([], {path.as_uri()})


def test_lines_of_another_revision_are_not_shown_around_the_path(workspace, results):
    assert "return TRUE;" in html_text(results[1:2])
    workspace.edit("lock.asl", "func Acquire", "\nfunc Acquire")
    page = html_text(results[1:2])
    assert "if IsFree() then" in page
    assert "return TRUE;" not in page
