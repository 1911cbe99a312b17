"""Stories from an office that signs in through its own provider. The flow is trip.yaml."""

import json
import re
from urllib.parse import urlencode, urlparse

from browsing import approve, pick, press, sign_in, submit
from playwright.sync_api import expect

SCRIPT = "\"'></textarea><script>alert(1)</script><img src=x onerror=alert(2)>"


def form_of(page, **more):
    fields = page.evaluate("[...new FormData(document.querySelector('main form'))]")
    return urlencode([*map(tuple, fields), *more.items()])


def post(page, path, body, **headers):
    headers = {"content-type": "application/x-www-form-urlencoded", **headers}
    return page.request.post(path, data=body, headers=headers)


def origin_of(page):
    return page.evaluate("location.origin")


def test_a_request_is_countersigned_returned_resubmitted_and_approved(at):
    path = submit(at, amount="1,200.50", purpose="Fair")
    ann = at("ann", path)
    expect(ann.locator(".waiting")).to_contain_text("Why: manager of the requester")
    press(ann, "Approve")
    approve(at, path, "joy")
    lee = at("lee", path)
    expect(lee.locator(".node[aria-current]")).to_contain_text("1/2")

    lee.fill("#comment", "Too dear")
    press(lee, "Return")
    with lee.expect_navigation():
        lee.select_option("#target", "initiator")
    expect(lee.locator("dialog .notice .person bdi")).to_have_text(["Ann (Sales manager)", "Joy (Lawyer)"])
    press(lee, "Return")

    ivy = at("ivy", path)
    expect(ivy.locator(".notice")).to_contain_text("Too dear")
    ivy.fill("[name='form.amount']", "1000")
    press(ivy, "Resubmit")
    ann = at("ann", path)
    expect(ann.locator(".changed")).to_have_text("Changed was 1,200.50")
    ann.reload()
    expect(ann.locator(".changed")).to_have_count(1)
    approve(at, path, "ann", "joy", "lee")
    press(at("bob", path), "Claim and approve")
    expect(at("ivy", path).locator("h1 .tag")).to_have_text("Approved")


def test_no_number_of_comments_hides_an_edit_or_the_earlier_history(at):
    path = submit(at, purpose="Fair")
    approve(at, path, "ann")
    at("lee", path)
    joy = at("joy", path)
    joy.fill("[name='form.purpose']", "Holiday")
    press(joy, "Approve")
    ivy = at("ivy", path)
    form = dict(ivy.evaluate("[...new FormData(document.querySelector('main form'))]"))
    for number in range(110):
        comment = {**form, "key": f"comment-{number}", "comment": f"Note {number}", "do": "COMMENT"}
        assert post(ivy, path, urlencode(comment), origin=origin_of(ivy)).ok

    lee = at("lee", path)
    expect(lee.locator(".changed")).to_have_text("Changed was Fair")
    expect(lee.locator(".timeline > li")).to_have_count(100)
    lee.get_by_role("link", name="Earlier").click()
    expect(lee.locator(".timeline > li")).to_have_count(13)
    expect(lee.locator(".timeline .edit")).to_contain_text("Holiday")
    expect(lee.get_by_role("link", name="Earlier")).to_have_count(0)


def test_the_form_shows_who_will_be_asked_and_errors_beside_their_fields(at):
    ivy = at("ivy", "/new/trip")
    ivy.fill("[name='form.amount']", "5000")
    pick(ivy, "form.reviewers", "Joy")
    expect(ivy.locator("#preview .person bdi")).to_have_text([re.compile(it) for it in ["Ann", "Joy", "Bob", "Cai"]])
    ivy.get_by_role("button", name="Add a row").click()
    ivy.fill("[name='form.legs[1].to']", "Xi'an")
    ivy.fill("[name='form.legs[1].fare']", "12,5")
    ivy.fill("[name='form.leaves']", "2030-05-01T09:30")
    press(ivy, "Submit")
    expect(ivy.locator(".invalid")).to_contain_text("Enter a number")
    expect(ivy.locator(".invalid input")).to_have_value("12,5")
    ivy.fill(".invalid input", "12.5")
    press(ivy, "Submit")
    expect(ivy.locator(".values tbody td")).to_have_text(["Xi'an", "12.5"])
    expect(ivy.locator(".values")).to_contain_text("1 May 2030 09:30 (UTC+08:00)")


def test_an_admin_resumes_a_suspended_request_and_jumps_it_back(at):
    path = submit(at, "Nobody to review it", reviewers=[])
    approve(at, path, "ann")
    admin = at("admin", "/admin")
    admin.locator(".request", has_text="Nobody to review it").get_by_role("link", name="Resume").click()
    admin.wait_for_selector("dialog:modal")
    pick(admin, "users", "Hal")
    admin.fill("#comment", "Hal knows the place")
    press(admin, "Resume")
    expect(admin.locator(".waiting")).to_contain_text("named by an admin")

    press(admin, "Jump to a step")
    admin.fill("#comment", "Ann should look again")
    with admin.expect_navigation():
        admin.select_option("#target", "manager")
    expect(admin.locator("dialog .notice")).to_contain_text("Ann (Sales manager)")
    again = form_of(admin, do="JUMP")
    press(admin, "Jump to a step")
    assert "<dialog" not in post(admin, path, again, origin=origin_of(admin)).text()
    expect(at("admin", path).locator(".timeline > li", has_text="Jumped")).to_have_count(1)
    approve(at, path, "ann")


def test_an_admin_mends_a_failed_request_reassigns_it_and_terminates_it(at):
    admin = at("admin", "/admin/editor")
    admin.fill(
        "textarea",
        "flow: split\nform: {ways: {type: integer, required: true}}\nsteps: [approve: {id: a, by: [ann]}, "
        "compute: {id: b, set: {share: 90 / form.ways}}, approve: {id: c, by: [bob]}]",
    )
    press(admin, "Publish")
    ivy = at("ivy", "/new/split")
    ivy.fill("[name='form.ways']", "0")
    press(ivy, "Submit")
    path = urlparse(ivy.url).path
    approve(at, path, "ann")

    expect(at("admin", path).locator("h1 .tag")).to_have_text("Failed")
    admin.fill("[name='form.ways']", "3")
    admin.fill("#comment", "Three people went")
    press(admin, "Retry")
    press(admin, "Retry")
    expect(admin.locator(".values dd")).to_have_text(["3", "30"])
    press(admin, "Reassign")
    pick(admin, "users", "Cai")
    admin.fill("#comment", "Bob is ill")
    press(admin, "Reassign")
    expect(admin.locator(".waiting")).to_contain_text("Cai")
    press(admin, "Terminate")
    admin.fill("#comment", "Sent twice")
    press(admin, "Terminate")
    expect(admin.locator("h1 .tag")).to_have_text("Terminated")


def test_a_signer_is_added_and_rejects_while_the_requester_watches(at):
    path = submit(at)
    ann = at("ann", path)
    press(ann, "Add signers")
    pick(ann, "users", "Ivy")
    ann.get_by_label("Before me").check()
    press(ann, "Add signers")
    expect(ann.locator("dialog")).to_contain_text("That person cannot take it")
    ann.locator(".chip").click()
    pick(ann, "users", "Sam")
    press(ann, "Add signers")

    ivy, sam = at("ivy", path), at("sam", path)
    expect(ivy.locator(".waiting")).to_contain_text("added by Ann")
    press(sam, "Reject")
    press(sam, "Reject")
    ivy.evaluate("window.isWatched = true")
    expect(ivy.locator("h1 .tag")).to_have_text("Rejected")


def test_a_task_is_delegated_forwarded_for_advice_and_handed_over(at):
    path = submit(at)
    ann = at("ann", path)
    press(ann, "Delegate")
    pick(ann, "users", "Kim")
    press(ann, "Delegate")
    kim = at("kim", path)
    press(kim, "Forward")
    pick(kim, "users", "Hal")
    kim.get_by_label("Consult").check()
    press(kim, "Forward")
    expect(kim.locator(".waiting li", has_text="Advice only")).to_contain_text("Hal")

    admin = at("admin", "/admin")
    admin.get_by_text("Hand over all of someone's tasks").click()
    pick(admin, "from", "Kim")
    pick(admin, "to", "Eve")
    admin.fill("#reason", "Kim has moved on")
    press(admin, "Hand over")
    press(admin, "Hand over")
    expect(admin.locator(".notice")).to_contain_text("1 done")
    approve(at, path, "eve")
    expect(at("ivy", path).locator(".waiting")).to_contain_text("Joy")


def test_someone_who_decided_twice_chooses_which_decision_to_take_back(at):
    path = submit(at, reviewers=["Ann", "Joy"])
    approve(at, path, "ann", "ann")
    ann = at("ann", path)
    expect(ann.get_by_role("button", name="Take back my decision: Manager")).to_be_visible()
    press(ann, "Take back my decision: Review")
    press(ann, "Take back my decision")
    expect(ann.locator(".node[aria-current]")).to_contain_text("0/2")


def test_a_script_tag_in_every_text_field_stays_text(at):
    texts = dict.fromkeys(["purpose", "passport", "stops", "legs[0].to"], SCRIPT)
    path = submit(at, SCRIPT, **texts, ticket=json.dumps({"url": f"https://example.com/{SCRIPT}", "name": SCRIPT}))
    assert at("ivy", path).inner_text(".values").count(SCRIPT) == len(texts) + 1
    ann = at("ann", path)
    ann.fill("#comment", SCRIPT)
    press(ann, "Return")
    expect(ann.locator("#comment")).to_have_value(SCRIPT)
    press(ann, "Return")
    ivy = at("ivy", path)
    ivy.get_by_label("Remove this file").click()
    ivy.fill("[name='form.ticket']", "javascript:alert(3)")
    press(ivy, "Resubmit")
    expect(ivy.locator(".invalid")).to_contain_text("begins with https://")
    expect(ivy.locator("[name='form.purpose']")).to_have_value(SCRIPT)

    admin = at("admin", "/admin/editor")
    name = SCRIPT.replace("'", "''")
    admin.fill(
        "textarea",
        f"flow: odd\nname: '{name}'\nform: {{a: {{type: text, label: '{name}', one_of: ['{name}']}}}}\n"
        f"steps: [approve: {{id: b, name: '{name}', by: [ann]}}]",
    )
    press(admin, "Publish")
    search = urlencode({"q": SCRIPT})
    pages = [("ivy", it) for it in [path, "/", f"/?box=started&{search}", "/new", "/new/odd"]]
    pages += [("admin", it) for it in ["/instances", "/admin/flows", "/admin/flows/odd", "/admin/deliveries"]]
    for user, where in pages:
        page = at(user, where)
        assert "<script>alert(1)</script>" in page.inner_text("main"), where
        assert page.locator("body script, main img, a[href^=javascript]").count() == 0, where
    admin.get_by_label("Select all").check()
    press(admin, "Send selected again")
    expect(admin.locator("main")).to_contain_text("No delivery has failed")


def test_a_hidden_field_is_nowhere_in_the_html(at):
    path = submit(at, passport="E1234567")
    ann = at("ann", path)
    press(ann, "Return")
    press(ann, "Return")
    ivy = at("ivy", path)
    ivy.fill("[name='form.passport']", "E7654321")
    press(ivy, "Resubmit")
    assert "E1234567" in ivy.content()
    for where in [path, f"{path}?open=RETURN:3", "/", "/?box=done"]:
        html = ann.request.get(where).text()
        assert "A trip" in html
        assert not re.search("E1234567|E7654321|passport", html, re.IGNORECASE), where
    assert at("kim").goto(path).status == 404
    assert ann.goto("/admin").status == 403


def test_a_double_click_decides_once(at):
    other, path = submit(at, by="dev"), submit(at, by="dev")
    mei = at("mei", path)
    mei.get_by_role("button", name="同意", exact=True).dblclick()
    mei.wait_for_url(re.compile("done="))
    expect(at("dev", other).locator(".waiting")).to_contain_text("小梅")

    body = form_of(at("joy", path), do="COMMENT", comment="Only once")
    for _ in range(2):
        assert post(at("joy"), path, body, origin=origin_of(at("joy"))).status in (200, 503)
    expect(at("dev", path).locator("blockquote")).to_have_text(["Only once"])


def test_a_stale_page_says_what_happened_and_keeps_what_was_typed(at):
    path = submit(at, purpose="Fair", leaves="2030-05-01T09:30")
    approve(at, path, "ann")
    joy, lee = at("joy", path), at("lee", path)
    joy.fill("#comment", "Looks fine")
    joy.fill("[name='form.leaves']", "2030-05-02T10:00")
    lee.fill("[name='form.purpose']", "Holiday")
    press(lee, "Approve")
    joy.evaluate("window.isWatched = true")
    expect(joy.locator(".live")).to_be_visible()

    press(joy, "Approve")
    expect(joy.locator(".notice.bad")).to_contain_text("The form has changed")
    expect(joy.locator(".notice.warning")).to_contain_text("Lee (General counsel) Approved")
    expect(joy.locator("#comment")).to_have_value("Looks fine")
    expect(joy.locator("[name='form.leaves']")).to_have_value("2030-05-02T10:00")
    expect(joy.locator("[name='form.purpose']")).to_have_value("Holiday")


def test_several_are_decided_at_once(at):
    paths = [submit(at, f"Batch {number}", by="hal", reviewers=["Joy"]) for number in range(2)]
    lee = at("lee", "/?q=batch")
    lee.get_by_label("Select all").check()
    press(lee, "Approve selected")
    press(lee, "Approve them")
    for path in paths:
        expect(at("hal", path).locator(".waiting")).to_contain_text("Joy")


def test_an_away_rule_sends_new_tasks_to_the_stand_in(at):
    fay = at("fay", "/away")
    pick(fay, "to", "Sam")
    press(fay, "Save")
    expect(at("eve", submit(at, by="eve")).locator(".waiting")).to_contain_text("standing in for Fay")
    press(fay, "End the rule")
    expect(fay.locator(".notice")).to_have_count(0)


def test_the_editor_shows_errors_and_the_diagram_before_publishing(at):
    admin = at("admin", "/admin/editor?flow=expense")
    source = admin.input_value("textarea")
    admin.fill("textarea", source.replace("form.amount < 10000", "form.amuont < 10000"))
    expect(admin.locator("#preview")).to_contain_text("amuont")
    expect(admin.locator("#preview .notice.bad")).to_contain_text("Line ")
    admin.fill("textarea", source.replace("name: Finance", "name: Treasury"))
    expect(admin.locator("#preview .diagram")).to_contain_text("Treasury")
    press(admin, "Publish")
    expect(admin.locator(".versions a")).to_have_text(["v2", "v1"])


def test_the_charts_count_requests_and_time_steps(at):
    ivy = at("ivy", "/new/expense")
    ivy.fill("[name='form.amount']", "10")
    press(ivy, "Submit")
    approve(at, urlparse(ivy.url).path, "ann", "bob")
    admin = at("admin", "/admin/charts?flow=expense")
    expect(admin.locator("tr", has_text="Approved").locator(".right")).to_have_text("1")
    expect(admin.locator("tr", has_text="Manager").locator(".right").nth(2)).to_have_text("1")


def test_signing_in_needs_the_same_browser_the_same_attempt_and_a_known_person(visitor):
    expect(sign_in(visitor(), "stranger").locator("h1")).to_have_text("You are not in the directory")
    expect(sign_in(visitor(), "ann", nonce="another").locator("main")).to_contain_text("from another sign-in")
    page = visitor()
    assert page.goto("/sign-in/callback?code=a&state=b").status == 401
    assert post(page, "/sign-in", "as=admin", origin=origin_of(page)).status == 403


def test_signing_out_ends_the_session_and_a_half_written_comment_survives(at):
    path = submit(at)
    ann = at("ann", path)
    (session,) = [it for it in ann.context.cookies() if it["name"] == "huiqian-session"]
    assert (session["httpOnly"], session["sameSite"]) == (True, "Lax")
    ann.fill("#comment", "Nearly lost")
    post(ann, "/sign-out", "", origin=origin_of(ann))
    ann.context.add_cookies([session])
    press(ann, "Approve")
    expect(ann.locator("h1")).to_have_text("You are no longer signed in")
    sign_in(ann.context.new_page(), "ann")
    press(ann, "Send it again")
    expect(at("ivy", path).locator("blockquote")).to_have_text("Nearly lost")


def test_a_form_too_long_to_be_read_from_someone_signed_out_is_sent_again_by_a_reload(at):
    path, long = submit(at), "长" * 2500
    ann = at("ann", path)
    ann.fill("#comment", long)
    ann.context.clear_cookies(name="huiqian-session")
    press(ann, "Approve")
    expect(ann.locator("main")).to_contain_text("Reload this page")
    sign_in(ann.context.new_page(), "ann")
    ann.reload()
    expect(at("ivy", path).locator("blockquote")).to_have_text(long)


def test_a_form_from_another_site_is_refused(at):
    path = submit(at)
    ann = at("ann", path)
    body = form_of(ann, do="APPROVE:1")
    for headers in [{}, {"origin": "http://127.0.0.1:1"}, {"sec-fetch-site": "same-site", "origin": origin_of(ann)}]:
        assert post(ann, path, body, **headers).status == 403
    assert "default-src 'none'" in ann.reload().headers["content-security-policy"]
    expect(ann.get_by_role("button", name="Approve", exact=True)).to_be_visible()
