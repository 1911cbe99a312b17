"""What someone types is never lost, and no page is the answer to a POST."""

import re
from urllib.parse import urlparse

import pytest
from browsing import LONG_NOTE, approve, box, button, pick, press, saved, sign_in, start, submit
from playwright.sync_api import expect
from words import READER, exactly, text


def switch(page, value):
    page.locator(".account summary").click()
    with page.expect_navigation():
        page.locator(f".preferences [value={value}]").click()


def go_away_and_back(page):
    page.goto("/?box=done")
    page.go_back()


DISTURBANCES = [
    lambda page: page.reload(),
    go_away_and_back,
    lambda page: switch(page, "dark"),
    lambda page: (switch(page, "zh" if READER == "en" else "en"), switch(page, READER)),
]


def test_a_half_filled_request_and_a_comment_outlast_whatever_comes_right_after_the_last_key(at):
    request, task = at("long", "/new/order"), at("ann", submit(at))
    pick(request, "form.buyer", "Eve")
    for page, name in [(request, "form.note"), (task, "comment")]:
        for number, disturb in enumerate(DISTURBANCES):
            box(page, name).fill(f"{number} {LONG_NOTE}")
            disturb(page)
            expect(box(page, name)).to_have_value(f"{number} {LONG_NOTE}")
    expect(request.locator(".chip")).to_contain_text("Eve")


def test_a_draft_is_finished_on_another_device_and_is_nobody_elses(at, visitor):
    first = at("dev", "/new/order")
    first.fill("#title", "Begun at the desk")
    box(first, "form.amount").fill("70")
    saved(first)
    expect(at("bob", first.url).locator("#title")).to_be_empty()

    second = sign_in(visitor(), "dev", "/new")
    second.get_by_role("link", name="Begun at the desk").click()
    expect(box(second, "form.amount")).to_have_value("70")
    press(second, "Submit")
    second.goto("/new")
    expect(second.locator(".request")).to_have_count(0)


def test_a_draft_is_discarded_and_a_comment_that_was_sent_is_no_draft(at):
    path = submit(at)
    ann = at("ann", path)
    ann.fill("#comment", "Second thoughts")
    saved(ann)
    press(ann, "Discard")
    expect(ann.locator("#comment")).to_be_empty()
    ann.fill("#comment", "Said once")
    press(ann, "Comment")
    ann.go_back()
    expect(at("ann", path).locator("#comment")).to_be_empty()
    expect(ann.locator(".timeline blockquote")).to_have_text(["Said once"])


@pytest.mark.parametrize("action", ["Forward", "Add signers", "Delegate"])
def test_edits_outlast_a_comment_and_are_saved_for_whoever_is_brought_in(at, action):
    path = start(at, "order", amount="5", note="Old")
    ann = at("ann", path)
    box(ann, "form.note").fill("New")
    ann.fill("#comment", "One moment")
    press(ann, "Comment")
    expect(box(ann, "form.note")).to_have_value("New")
    expect(ann.locator(".changed")).to_have_text(f"{text('not-saved')} {text('others-see')} Old")

    press(ann, action)
    pick(ann, "users", "Kim")
    expect(ann.get_by_label(text("edits-save", fields="Note"))).to_be_checked()
    press(ann, action)
    expect(box(at("kim", path), "form.note")).to_have_value("New")
    expect(at("ann", path).locator(".changed")).to_have_count(0)


def test_edits_that_a_return_cannot_take_are_named_and_kept(at):
    path = start(at, "order", amount="5", note="Old")
    ann = at("ann", path)
    box(ann, "form.note").fill("Mine")
    press(ann, "Return")
    expect(ann.locator("dialog")).to_contain_text(text("edits-not-sent", fields="Note"))
    press(ann, "Return")
    at("ann", path).fill("#comment", "More typing")
    saved(ann)
    expect(at("ann", path).locator(".changed")).to_contain_text("Mine")


def test_a_draft_that_may_be_out_of_sight_is_shown_before_it_goes_and_is_in_no_batch(at):
    path, other = (start(at, "order", f"Pending {name}", amount="5", note="Old") for name in ["draft", "plain"])
    ann = at("ann", path)
    box(ann, "form.note").fill("Mine")
    press(ann, "Reject")
    ann.fill("#comment", "No way")
    press(ann, "Cancel")

    at("ann", "/?q=pending").locator("[data-all]").check()
    press(ann, "Approve selected")
    expect(ann.locator(".notice a")).to_have_text(["Pending draft"])
    press(ann, "Approve them")
    expect(at("ivy", other).locator(".waiting")).to_contain_text("Sam")

    press(at("ann", path), "Approve")
    expect(ann.locator("dialog .edit")).to_have_text(re.compile("Note.*Old → Mine"))
    expect(ann.locator("dialog #comment")).to_have_value("No way")
    expect(at("ivy", path).locator(".waiting")).to_contain_text("Ann")


def test_neither_an_untouched_page_nor_an_older_copy_replaces_what_was_typed_elsewhere(at, visitor):
    path = submit(at)
    offline, phone = at("ann", path), sign_in(visitor(), "ann", path)
    untouched = sign_in(visitor(), "ann", path)
    offline.route("**/drafts", lambda route: route.abort())
    offline.fill("#comment", "Older")
    offline.goto("/?box=done")
    offline.unroute("**/drafts")
    offline.evaluate(
        """() => {
            const key = localStorage.key(0);
            localStorage[key] = JSON.stringify({...JSON.parse(localStorage[key]), at: Date.now() - 60e3});
        }"""
    )
    phone.fill("#comment", "Newer")
    saved(phone)

    offline.goto(path)
    offline.wait_for_function("() => localStorage.length === 0")
    press(untouched, "Approve")
    expect(at("ivy", path).locator(".timeline blockquote")).to_have_count(0)
    phone.reload()
    expect(phone.locator("#comment")).to_have_value("Newer")


def test_a_drafted_time_is_the_same_moment_in_another_zone(at, visitor):
    shanghai = at("hal", "/new/trip")
    for name in "leaves", "purpose":
        box(shanghai, f"form.{name}").fill("2030-03-01T23:00")
    saved(shanghai)
    new_york = sign_in(
        visitor(timezone_id="America/New_York"), "hal", urlparse(shanghai.url).path + "?" + urlparse(shanghai.url).query
    )
    expect(box(new_york, "form.leaves")).to_have_value("2030-03-01T10:00")
    expect(box(new_york, "form.purpose")).to_have_value("2030-03-01T23:00")


def test_rows_of_a_table_within_a_table_stay_apart(at):
    page = at("ivy", "/new/order")
    box(page, "form.amount").fill("9")
    button(page, "+ " + text("row-add")).last.click()
    for _ in range(2):
        page.locator("[aria-labelledby='form.boxes[1].items:label'] > .lines > button").click()
    typed = {"[0].mark": "A", "[0].items[0].what": "a0", "[1].mark": "B"}
    typed |= {f"[1].items[{row}].what": f"b{row}" for row in range(3)}
    for name, value in typed.items():
        box(page, f"form.boxes{name}").fill(value)
    press(page, "Submit")
    expect(page.locator(".values td .text")).to_have_text(list(typed.values()))


def test_a_republished_flow_drops_nothing_unseen(at):
    def publish(field):
        admin = at("admin", "/admin/editor?flow=meal" if field == "why" else "/admin/editor")
        form = f"{{cost: {{type: decimal}}, {field}: {{type: text, label: Occasion}}}}"
        admin.fill("textarea", f"flow: meal\nform: {form}\nsteps: [approve: {{id: a, by: [ann]}}]")
        press(admin, "Publish")

    publish("reason")
    ivy = at("ivy", "/new/meal")
    box(ivy, "form.cost").fill("30")
    box(ivy, "form.reason").fill("A customer's birthday")
    publish("why")
    press(ivy, "Submit")
    box(ivy, "form.why").fill("Birthday")
    saved(ivy)
    ivy.reload()
    expect(ivy.locator(".notice blockquote")).to_have_text(
        text("labelled", label="Occasion", text="A customer's birthday")
    )
    press(ivy, "Submit")
    expect(ivy.locator(".values dd")).to_have_text(["30", "Birthday"])


def test_back_and_forward_pass_through_dialogs_refusals_and_confirmations(at):
    path = submit(at, "Back and forth")
    ann, posts = at("ann", path), []
    ann.on(
        "response", lambda it: it.request.is_navigation_request() and it.request.method == "POST" and posts.append(it)
    )
    ann.fill("#comment", "Still here")
    press(ann, "Add signers")
    pick(ann, "users", "Ivy")
    press(ann, "Add signers")
    press(ann, "Cancel")
    ann.goto("/?q=back+forth")
    ann.locator(".request input").check()
    press(ann, "Reject selected")
    for _ in range(5):
        assert ann.go_back().ok or "back=1" in ann.url
    expect(ann.locator("#comment")).to_have_value("Still here")
    assert {it.status for it in posts} == {303}


def test_a_finished_request_is_submitted_again_as_a_new_one(at):
    path = start(at, "order", "Twice over", amount="1,234.50", note=LONG_NOTE, **{"boxes[0].mark": "A"})
    ivy = at("ivy", path)
    expect(button(ivy, "Submit again")).to_have_count(0)
    ann = at("ann", path)
    press(ann, "Reject")
    press(ann, "Reject")
    press(at("ivy", path), "Submit again")
    expect(box(ivy, "form.note")).to_have_value(LONG_NOTE)
    box(ivy, "form.amount").fill("1000")
    press(ivy, "Submit")
    assert path not in ivy.url
    expect(ivy.locator("h1")).to_contain_text("Twice over")
    expect(ivy.locator(".values")).to_contain_text(re.compile("1,000.*A", re.DOTALL))
    approve(at, ivy.url, "ann")
    expect(at("ivy", path).locator("h1 .tag")).to_have_text(exactly("Rejected"))
