"""What people do in the browser, in every story."""

import base64
import os
from urllib.parse import urlparse

from playwright.sync_api import expect
from words import exactly, text

PATIENCE_MS = int(os.environ.get("PATIENCE_MS", "60000"))
SCREEN = os.environ.get("SCREEN", "desktop")
PHONE = {"viewport": {"width": 360, "height": 740}, "is_mobile": True, "has_touch": True}
LONG_NOTE = "Two nights near the fairground, since the last train leaves before the dinner ends, " + "详见行程单" * 12
# One pixel.
PICTURE = base64.b64decode(
    "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNkqP9fDwADhgH/LfZXuQAAAABJRU5ErkJggg=="
)


def sign_in(page, user, path="/", nonce=""):
    page.goto(path)
    page.fill("[name=user]", user)
    page.fill("[name=nonce]", nonce)
    with page.expect_navigation():
        page.click("button")
    return page


def arm(page):
    """Skips the second for which a new page's deciding buttons take no click."""
    page.evaluate("document.getAnimations().forEach((animation) => animation.finish())")


def button(within, name):
    return within.get_by_role("button", name=exactly(name))


def box(page, name):
    return page.locator(f"[name='{name}']:not([type=hidden], [type=checkbox])")


def line(page, title):
    return page.locator(".request", has_text=title)


def press(page, name):
    """Presses a button that loads a page. On a busy machine the answer may be late, and is then asked for again."""
    within = page.locator("dialog" if page.locator("dialog").count() else "body")
    if not button(within, name).count():
        page.locator(".actions summary").click()
    arm(page)
    with page.expect_navigation():
        button(within, name).click()
    if page.get_by_role("heading", name=text("problem-PENDING")).count():
        press(page, "Send it again")
    assert page.evaluate("document.documentElement.scrollWidth") <= page.viewport_size["width"]


def pick(page, name, person):
    box(page, name).fill(person)
    expect(page.get_by_role("option", name=person).first).to_be_visible()
    page.keyboard.press("Enter")


def attach(page, field, contents, wait=True):
    files = [{"name": name, "mimeType": "text/plain", "buffer": content} for name, content in contents.items()]
    page.locator(f"[data-field='{field}']").set_input_files(files)
    if wait:
        expect(page.locator(".files progress")).to_have_count(0)


def saved(page):
    page.wait_for_function("() => localStorage.length === 0")
    expect(page.locator(".draft")).to_contain_text(text("draft-saved"))


def start(at, flow, title="A request", by="ivy", reviewers=(), **fields):
    page = at(by, f"/new/{flow}")
    page.fill("#title", title)
    for name, value in fields.items():
        box(page, f"form.{name}").fill(value)
    for name in reviewers:
        pick(page, "form.reviewers", name)
    # An open picker may cover the button.
    page.evaluate("document.activeElement.blur()")
    press(page, "Submit")
    assert "/instances/" in page.url, page.inner_text("main")
    return urlparse(page.url).path


def submit(at, title="A trip", reviewers=("Joy", "Lee"), by="ivy", **fields):
    return start(at, "trip", title, by, reviewers, **{"amount": "120", **fields})


def approve(at, path, *users):
    for user in users:
        press(at(user, path), "Approve")
