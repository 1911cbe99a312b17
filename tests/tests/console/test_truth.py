"""Pages say what is so, in the reader's language and in an office's words."""

import re

from browsing import LONG_NOTE, approve, box, button, line, pick, press, start, submit
from playwright.sync_api import expect
from words import exactly, text


def test_the_loser_of_a_race_hears_who_won_and_keeps_their_comment(at):
    path = start(at, "petty")
    bob, cai = at("bob", path), at("cai", path)
    cai.fill("#comment", LONG_NOTE)
    press(bob, "Claim")
    press(cai, "Claim and approve")
    expect(cai.locator("main")).to_contain_text(text("cause-WRONG_TASK_STATUS.taken", person="Bob (Accountant)"))
    expect(cai.locator("blockquote")).to_have_text(LONG_NOTE)
    assert at("kim").goto(path).status == 404
    assert "Bob" not in at("kim", path).inner_text("main")


def test_a_list_notices_a_decision_that_changes_no_count(at):
    path = submit(at, "Watched")
    ivy, ann = at("ivy", "/?box=started"), at("ann", path)
    press(ann, "Reject")
    press(ann, "Reject")
    ivy.evaluate("window.isWatched = true")
    expect(line(ivy, "Watched").locator(".tag")).to_have_text(text("status-REJECTED"))


def test_the_timeline_tells_advice_voided_approvals_variables_and_skips_for_what_they_are(at):
    path = start(at, "split", ways="3")
    ann = at("ann", path)
    press(ann, "Forward")
    pick(ann, "users", "Hal")
    ann.get_by_label(text("forward-consult")).check()
    press(ann, "Forward")
    hal = at("hal", path)
    press(hal, "Advise against")
    press(hal, "Advise against")
    approve(at, path, "ann", "eve")
    admin = at("admin", path + "?open=JUMP")
    with admin.expect_navigation():
        admin.select_option("#target", "second")
    admin.get_by_text(text("set-variables")).click()
    box(admin, "variables.share").fill("30")
    admin.fill("#comment", "Once more")
    press(admin, "Jump to a step")
    admin.locator(".waiting summary").click()
    press(admin, "Skip this step")
    admin.fill("#comment", "Eve is away")
    press(admin, "Skip this step")

    entries = at("ivy", path).locator(".timeline > li")
    expect(entries.nth(0)).to_contain_text(text("did-CANCEL"))
    expect(entries.nth(1).locator(".edit")).to_have_text(text("variable-set", name="share") + " 30")
    expect(entries.nth(2).locator("del")).to_have_text(text("did-APPROVE"))
    expect(entries.nth(3).locator("del")).to_have_count(0)
    expect(entries.nth(4)).to_contain_text(text("advised-against"))
    expect(entries.filter(has_text=text("did-REJECT"))).to_have_count(0)


def test_a_timer_is_nobody(at):
    ivy = at("ivy", start(at, "hurry"))
    ivy.evaluate("window.isWatched = true")
    expect(ivy.locator(".timeline")).to_contain_text(text("did-ESCALATE"))
    assert "huiqian:" not in ivy.inner_text("main")


def test_charts_count_those_who_wait_and_returns_over_the_whole_period_of_every_flow(at):
    admin = at("admin", "/admin/charts?days=7")
    for step, median, visits, waiting in [
        ("Slow step", text("days", count=21), "8", "7"),
        ("Even step", text("hours", count=10), "2", "0"),
    ]:
        cells = admin.locator("tr", has_text=step).locator("td.right")
        expect(cells).to_have_text([median, re.compile("."), visits, waiting])


def test_signers_are_added_only_where_they_can_be_and_the_wait_for_them_is_explained(at):
    path = start(at, "order", amount="5")
    approve(at, path, "ann")
    sam = at("sam", path)
    press(sam, "Add signers")
    expect(sam.locator("dialog .choices label")).to_have_text([text("signers-before"), text("signers-after")])
    pick(sam, "users", "Kim")
    press(sam, "Add signers")
    expect(button(sam, "Approve")).to_have_count(0)
    expect(sam.locator(".notice")).to_have_text(text("turn-after", names="Kim (Office manager)"))


def test_needs_attention_says_why_and_with_whom_and_leads_to_the_remedy(at):
    start(at, "late", "Kept waiting")
    short, failed = submit(at, "No reviewer", reviewers=[]), start(at, "split", "No ways", ways="0")
    own = submit(at, "The admin's own", reviewers=[], by="admin")
    for path in short, failed:
        approve(at, path, "ann")
    admin = at("admin", "/admin")
    expect(line(admin, "No reviewer")).to_contain_text(text("halted-short", step="Review"))
    expect(line(admin, "The admin's own").locator(".state")).to_contain_text(text("attention-own"))
    expect(at("admin", own + "?open=ADMIN_RESUME").locator(".notice.bad")).to_contain_text(text("cause-OWN_INSTANCE"))
    expect(line(at("admin", "/admin?kind=overdue"), "Kept waiting")).to_contain_text(text("with", names="Hal (HR)"))

    broken = line(at("admin", "/admin?kind=failed"), "No ways")
    expect(broken).to_contain_text(text("cause-EXPRESSION_FAILED", step="Sharing out"))
    broken.get_by_role("link", name=text("correct-and-retry")).click()
    box(admin, "form.ways").fill("2.5")
    press(admin, "Retry")
    admin.fill("#comment", "Two went")
    press(admin, "Retry")
    expect(admin.locator("dialog")).to_have_count(0)
    admin.locator(".invalid input").fill("2")
    press(admin, "Retry")
    expect(admin.locator("dialog")).to_contain_text(text("edits-sent", fields="Ways"))
    press(admin, "Retry")
    expect(admin.locator(".values dd")).to_have_text(["2", "45"])


def test_the_report_of_a_handover_names_its_requests_also_after_a_reload(at):
    start(at, "visit", "For the host", host="joy")
    admin = at("admin", "/admin")
    if admin.locator("details[open] .draft").count():
        press(admin, "Discard")
    admin.get_by_text(text("handover")).click()
    pick(admin, "from", "Joy")
    pick(admin, "to", "Maximiliana")
    admin.fill("#reason", LONG_NOTE)
    press(admin, "Hand over")
    press(admin, "Hand over")
    report = admin.inner_text(".notice")
    assert "For the host" in report
    admin.reload()
    assert admin.inner_text(".notice") == report


def test_every_fault_of_a_form_is_shown_at_once_in_the_readers_language(at):
    page = at("ivy", "/new/order")
    typed = {"buyer": "Nobody Known", "quote": "https://", "boxes[0].items[0].price": "12,5"}
    for name, value in typed.items():
        box(page, f"form.{name}").fill(value)
    page.locator("h1").click()
    press(page, "Submit")
    missing, not_picked = text("fault-missing"), text("cause-INVALID_REQUEST.not_picked", typed="Nobody Known")
    faults = [missing, not_picked, text("fault-link"), missing, text("fault-type.decimal")]
    expect(page.locator(".invalid > .error")).to_have_text(faults)
    expect(page.locator(".notice.bad")).to_have_text(text("problem-INVALID_FORM") + text("cause-INVALID_FORM"))


def test_a_refusal_names_people_and_steps_and_a_condition_its_fields(at):
    path = submit(at)
    approve(at, path, "ann")
    joy = at("joy", path)
    press(joy, "Delegate")
    pick(joy, "users", "Ann")
    press(joy, "Delegate")
    cause = text("cause-SEPARATION_OF_DUTIES.other_step", person="Ann (Sales manager)", step="Manager")
    expect(joy.locator("dialog .notice p")).to_have_text(cause)
    ivy = at("ivy", start(at, "order", amount="5"))
    expect(ivy.locator(".when").first).to_have_text("Amount ≤ 0")
    assert "form." not in ivy.locator("main").text_content()


def test_a_search_takes_words_in_any_order_a_name_and_a_long_sentence(at):
    sentence = "前往巴黎参加年度客户大会并拜访三家合作伙伴" * 3
    for title in "Train to Paris", "ÉCOLE, Отпуск", sentence:
        start(at, "order", title, by="long", amount="5", note=LONG_NOTE)
    for words, found in [
        ("paris train", ["Train to Paris"]),
        ("featherstonehaugh　train", ["Train to Paris"]),
        (sentence[:45], [sentence]),
        ("отпуск école", ["ÉCOLE, Отпуск"]),
        ("paris plane", []),
    ]:
        ann = at("ann")
        box(ann, "q").fill(words)
        press(ann, "Search")
        expect(ann.locator(".request .title")).to_have_text(found)


def test_a_line_shows_the_summary_that_its_flow_chose(at):
    start(at, "order", "Summed up", amount="1500", note=LONG_NOTE, buyer="eve")
    shown = line(at("ann"), "Summed up").locator(".highlights > span")
    expect(shown).to_have_text([re.compile(f"^Note {LONG_NOTE[:20]}.*…$"), "Amount 1,500"])


def test_a_picker_shows_every_namesake_with_their_department(at):
    page = at("ivy", "/new/visit")
    box(page, "form.host").fill("wang wei")
    expect(page.get_by_role("option")).to_have_count(12)
    box(page, "form.host").fill("wang finance")
    expect(page.get_by_role("option").locator("small")).to_have_text(["Finance · wang12"])


def test_a_wrong_address_is_a_page_except_under_the_api(at):
    page = at("ivy")
    assert page.goto("/nope").status == 404
    expect(page.locator("h1")).to_have_text(exactly("Nothing is here for you"))
    assert page.request.get("/api/v1/nope").json()["code"] == "NOT_FOUND"
