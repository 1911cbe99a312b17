"""Back, a second tab, a double tap and a slip of the keys decide nothing that was not meant."""

import re

import pytest
from browsing import PHONE, arm, button, line, pick, press, sign_in, submit
from playwright.sync_api import expect
from words import text


def waits_on(at, path, name, reader="ivy"):
    expect(at(reader, path).locator(".waiting")).to_contain_text(name)


@pytest.mark.parametrize("verb", ["Approve", "Reject"])
def test_a_batch_is_named_before_and_after_and_back_moves_no_tick(at, verb):
    paths = {title: submit(at, f"{verb} {title}") for title in ["first", "second", "third"]}
    ann = at("ann", f"/?q={verb}")
    for title in ["third", "second"]:
        line(ann, title).get_by_role("checkbox").check()
    line(ann, "first").get_by_role("link").click()
    ann.wait_for_url(re.compile(paths["first"]))
    paths["late"] = submit(at, f"{verb} late", amount="9900")
    ann.go_back()
    expect(line(ann, "late")).to_be_visible()
    expect(ann.locator(".request:has(:checked) .title")).to_have_text([f"{verb} third", f"{verb} second"])

    press(ann, f"{verb} selected")
    ann.get_by_role("link", name=text("go-back")).click()
    expect(ann.locator(".request :checked")).to_have_count(2)
    press(ann, f"{verb} selected")
    expect(ann.locator(".request .title")).to_have_text([f"{verb} third", f"{verb} second"])
    waits_on(at, paths["third"], "Ann")
    press(at("ivy", paths["second"] + "?open=WITHDRAW"), "Withdraw")
    press(ann, f"{verb} them")

    ann.reload()
    named = [re.compile(f"^{verb} second.*Ivy.*{text('did-WITHDRAW')}"), f"{verb} third"]
    expect(ann.locator(".notice p")).to_have_text(named)
    for title in ["first", "late"]:
        waits_on(at, paths[title], "Ann")


def test_two_taps_on_a_phone_approve_one_request(at, visitor):
    other, path = (submit(at, by="hal", reviewers=["Joy"]) for _ in range(2))
    lee = sign_in(visitor(**PHONE), "lee", path)
    lee.wait_for_load_state("networkidle")
    arm(lee)
    approve = button(lee, "Approve")
    approve.tap()
    lee.wait_for_url(re.compile(f"{other}.*done="))
    # Half a second into the next page, however slow this machine is.
    approve.scroll_into_view_if_needed()
    approve.evaluate(
        """(button) => {
            button.style.animation = "none";
            button.offsetWidth;
            button.style.animation = "";
            Object.assign(button.getAnimations()[0], {currentTime: 500}).pause();
        }"""
    )
    box = approve.bounding_box()
    lee.touchscreen.tap(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)
    expect(lee.locator("[aria-busy]")).to_have_count(0)
    waits_on(at, path, "Joy", reader="hal")
    waits_on(at, other, "Lee", reader="hal")
    assert other in lee.url


def test_back_after_submitting_leads_to_the_request_and_starts_no_second(at):
    submit(at, "Only once", by="eve")
    eve = at("eve", "/?box=started")
    eve.go_back()
    eve.go_back()
    expect(eve.locator("h1")).to_have_text(text("already-sent"))
    expect(eve.locator(".request .title")).to_have_text("Only once")
    eve.get_by_role("link", name=text("start-another")).click()
    expect(eve.locator("#title")).to_be_empty()

    twin = eve.context.new_page()
    twin.goto(eve.url)
    for tab, amount in [(eve, "1"), (twin, "2")]:
        tab.fill("[name='form.amount']", amount)
        press(tab, "Submit")
    expect(twin.locator("h1")).to_have_text(text("already-sent"))
    press(twin, "Start another with what you typed here")
    expect(twin.locator("[name='form.amount']")).to_have_value("2")
    expect(at("eve", "/?box=started").locator(".request")).to_have_count(2)


def test_typing_beside_someone_who_was_picked_is_a_question(at):
    for path, box, name in [("/new/visit", "form.host", "Submit"), ("/away", "to", "Save")]:
        cai = at("cai", path)
        pick(cai, box, "Kim")
        cai.locator(f"[role=combobox][name='{box}']").fill("dev")
        cai.locator("h1").click()
        press(cai, name)
        question = text("cause-INVALID_REQUEST.two_picked", picked="Kim (Office manager)", typed="dev")
        expect(cai.locator("main")).to_contain_text(question)


def test_a_handover_finds_a_leaver_and_says_from_whom_to_whom(at):
    admin = at("admin", "/admin")
    admin.get_by_text(text("handover")).click()
    pick(admin, "from", "jo")
    pick(admin, "to", "Eve")
    admin.fill("#reason", "Jo has left")
    press(admin, "Hand over")
    people = {"from": "Jo Gone (jo)", "to": "Eve (Buyer) (eve)"}
    expect(admin.locator("h1")).to_have_text(text("handover-question", **people))
    admin.get_by_role("link", name=text("go-back")).click()
    expect(admin.locator("#reason")).to_have_value("Jo has left")


def test_a_jump_that_would_end_the_request_says_so(at):
    ivy = at("ivy", "/new/visit")
    pick(ivy, "form.host", "Sam")
    press(ivy, "Submit")
    admin = at("admin", ivy.url + "?open=JUMP")
    with admin.expect_navigation():
        admin.select_option("#target", "tell")
    expect(admin.locator("dialog .notice")).to_have_text(f"{text('ends-as')} {text('status-APPROVED')}")


def test_the_editor_replaces_no_flow_unseen(at):
    source = "flow: lunch\nsteps: [approve: {id: a, by: [ann]}]"
    first = at("admin", "/admin/editor")
    first.fill("textarea", source.replace("lunch", "trip"))
    press(first, "Publish")
    expect(first.locator("#preview")).to_contain_text(text("editor-key-taken", key="trip"))
    first.fill("textarea", source)
    press(first, "Publish")

    second = first.context.new_page()
    for tab in (first, second):
        tab.goto("/admin/editor?flow=lunch")
    for tab, approver in [(first, "bob"), (second, "cai")]:
        tab.fill("textarea", source.replace("ann", approver))
        press(tab, "Publish")
    expect(second.locator("#preview")).to_contain_text(text("editor-stale", version=2))
    expect(second.locator("textarea")).to_have_value(re.compile("cai"))
    press(second, "Replace it with mine")
    expect(second.locator(".versions a")).to_have_text(["v3", "v2", "v1"])


def test_a_form_is_not_sent_as_whoever_another_tab_has_signed_in(visitor):
    page = sign_in(visitor(), "kim", "/new/trip")
    page.wait_for_load_state("networkidle")
    page.fill("#title", "Whose is it")
    page.fill("[name='form.amount']", "5")
    other = sign_in(page.context.new_page(), "bob", "/sign-in")
    press(page, "Submit")
    expect(page.locator("h1")).to_have_text(text("now-signed-in-as", name="Bob (Accountant)"))
    other.goto("/?box=started")
    expect(other.locator(".request")).to_have_count(0)

    sign_in(other, "kim", "/sign-in")
    press(page, "Send it again")
    expect(page.locator("h1")).to_contain_text("Whose is it")
    other.goto("/?box=started")
    expect(line(other, "Whose is it")).to_contain_text("Kim")
