"""Amending and revoking. With SCREENSHOTS set to a directory, it saves pictures there."""

import os
from pathlib import Path
from urllib.parse import urlparse

from browsing import approve, box, press
from playwright.sync_api import expect
from words import text


def look(page, name):
    if folder := os.environ.get("SCREENSHOTS"):
        page.screenshot(path=Path(folder, f"{name}.png"), full_page=True)


def send(page, button):
    page.evaluate("document.activeElement.blur()")
    press(page, button)
    return urlparse(page.url).path


def test_leave_is_shortened_and_then_cancelled(at):
    page = at("ivy", "/new/leave")
    page.select_option("[name='form.kind']", "annual")
    box(page, "form.first_day").fill("2027-02-01")
    box(page, "form.last_day").fill("2027-02-05")
    week = send(page, "Submit")
    approve(at, week, "ann")
    expect(at("ann", week).get_by_role("button", name="Amend")).to_have_count(0)

    page = at("ivy", week)
    press(page, "Amend")
    expect(page.locator("#preview")).to_contain_text(text("route-needs-change"))
    box(page, "form.last_day").fill("2027-02-03")
    expect(page.locator("#preview")).to_contain_text("Ann")
    less = send(page, "Submit")
    expect(at("ivy", week).locator("main")).to_contain_text(text("awaits-AMENDMENT"))
    expect(at("ann").locator(".request")).to_contain_text("Amendment")
    page = at("ann", less)
    expect(page.locator(".notice .edit")).to_contain_text(["Last day", "Days"])
    look(page, "amendment")
    press(page, "Approve")
    expect(at("ivy", week).locator("h1")).to_contain_text("Superseded")

    page = at("ivy", less)
    page.get_by_role("link", name="Revoke").click()
    page.fill("#comment", "The trip is off")
    look(page, "revoking")
    approve(at, send(page, "Ask to revoke it"), "ann")
    page = at("ivy", less)
    expect(page.locator("h1")).to_contain_text("Revoked")
    expect(page.locator("#timeline")).to_contain_text(text("successor-APPROVED-REVOCATION"))
    look(page, "revoked")
    expect(at("ivy", f"{less}/revoke").locator(".notice")).to_contain_text("has been revoked")

    expect(at("admin", "/instances?status=APPROVED").locator(".request")).to_have_count(0)
    expect(at("admin", "/instances?status=REVOKED").locator(".request")).to_have_count(1)
    chart = at("admin", "/admin/charts").locator("table.bars").first
    expect(chart.locator("tr", has_text="Revoked")).to_contain_text("1")
