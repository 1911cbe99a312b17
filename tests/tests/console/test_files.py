"""Attachments in forms and comments."""

from pathlib import Path

from browsing import PICTURE, attach, box, button, press, saved, start
from playwright.sync_api import expect
from words import text

PAGE = b"<!doctype html><script>alert(1)</script>"


def content(page, name):
    return page.request.get(page.get_by_role("link", name=name).first.get_attribute("href"))


def test_files_are_uploaded_previewed_kept_in_a_draft_and_read_by_those_who_may(at):
    ivy = at("ivy", "/new/order")
    box(ivy, "form.amount").fill("5")
    attach(ivy, "form.receipts", {"taxi.png": PICTURE, "发票 №2.pdf": b"%PDF-1.7 second", "wrong.txt": b"oops"})
    ivy.locator(".files li", has_text="wrong.txt").get_by_role("button").click()
    attach(ivy, "form.contract", {"first.pdf": b"draft terms"})
    attach(ivy, "form.contract", {"terms.pdf": b"secret terms"})
    saved(ivy)
    ivy.reload()
    expect(ivy.locator(".files a")).to_have_text(["taxi.png", "发票 №2.pdf", "terms.pdf"])
    press(ivy, "Submit")

    ann = at("ann", ivy.url)
    expect(ann.locator(".values .files a")).to_have_text(["taxi.png", "发票 №2.pdf"])
    ann.locator(".files img").scroll_into_view_if_needed()
    expect(ann.locator(".files img")).to_have_js_property("naturalWidth", 1)
    with ann.expect_download() as download:
        ann.get_by_role("link", name="发票").click()
    assert download.value.suggested_filename == "发票 №2.pdf"
    assert Path(download.value.path()).read_bytes() == b"%PDF-1.7 second"
    hidden, shown = (ivy.get_by_role("link", name=name).get_attribute("href") for name in ["terms", "taxi"])
    assert [page.request.get(hidden).status for page in (ivy, ann)] == [200, 404]
    assert at("kim").request.get(shown).status == 404


def test_a_comment_has_files_and_a_replaced_file_stays_in_the_timeline(at):
    ivy = at("ivy", "/new/order")
    box(ivy, "form.amount").fill("5")
    attach(ivy, "form.quote", {"old.pdf": b"old quote"})
    press(ivy, "Submit")
    ann = at("ann", ivy.url)
    attach(ann, "attachment", {"a.txt": b"one", "b.txt": b"two"})
    press(ann, "Comment")
    attach(ann, "form.quote", {"new.pdf": b"new quote"})
    press(ann, "Approve")
    sam = at("sam", ivy.url)
    bodies = [content(sam, name).body() for name in ["a.txt", "b.txt", "old.pdf", "new.pdf"]]
    assert bodies == [b"one", b"two", b"old quote", b"new quote"]


def test_no_upload_runs_as_a_page(at):
    ann = at("ann", start(at, "order", amount="5"))
    picture = b'<svg xmlns="http://www.w3.org/2000/svg" onload="alert(1)"/>'
    attach(ann, "attachment", {"page.html": PAGE, "disguised.png": PAGE + b" ", "drawing.svg": picture})
    press(ann, "Comment")
    for name in "page.html", "disguised.png", "drawing.svg":
        headers = content(ann, name).headers
        assert headers["content-type"] == "application/octet-stream"
        assert headers["content-disposition"].startswith("attachment;")
        assert headers["content-security-policy"].startswith("sandbox;")


def test_a_form_is_not_sent_without_a_file_that_failed_or_is_on_its_way(at):
    ivy, held = at("ivy", "/new/order"), []
    box(ivy, "form.amount").fill("5")
    ivy.route("**/files?name=slow*", lambda route: held.append(route))
    files = {"empty.txt": b"", "huge.bin": bytes(25 * 2**20 + 1), "slow.txt": b"slow"}
    attach(ivy, "form.receipts", files, wait=False)
    failures = [text("cause-INVALID_REQUEST.empty_file"), text("file-too-large", limit=25), ""]
    expect(ivy.locator(".files .error")).to_have_text(failures)
    expect(ivy.get_by_role("progressbar")).to_be_visible()
    button(ivy, "Submit").click()
    expect(ivy.locator(".draft")).to_contain_text(text("draft-uploading"))

    for _ in range(2):
        ivy.locator(".files button").first.click()
    held[0].continue_()
    expect(ivy.locator(".files a")).to_have_text(["slow.txt"])
    press(ivy, "Submit")
    expect(ivy.locator(".values .files a")).to_have_text(["slow.txt"])
