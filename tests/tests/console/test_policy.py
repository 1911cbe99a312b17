"""Rules of forms, lookup tables, groups, weights and expiry. policy.rs sets the scene."""

import json
import re
from urllib.parse import urlparse

import pytest
from browsing import approve, arm, box, button, line, pick, press, saved, sign_in, start
from inspecting import inspect
from playwright.sync_api import expect
from words import text

DATES = {"first": "2099-03-01", "last": "2099-03-05"}
TRAVEL = DATES | {"lines[0].quantity": "2", "lines[0].price": "30"}
FETCH = """async ([url, form]) => {
    const answer = await fetch(url, form && {method: "POST", body: new URLSearchParams(form)});
    return [answer.status, await answer.text()];
}"""


@pytest.fixture
def look():
    faults = []
    yield lambda page, name: inspect(page, f"policy-{name}", faults)
    assert faults == [], "\n".join(faults)


def field(page, name):
    return page.locator(f".field[data-name='form.{name}']")


def error(page, name):
    return field(page, name).locator("> .error")


def result(page, name):
    return field(page, name).locator("> [data-result]")


def enter(page, values):
    for name, value in values.items():
        box(page, f"form.{name}").fill(value)


def checked(page):
    expect(page.locator(".checking")).to_have_count(0)


def centre(key):
    return text("labelled", label="Cost centre", text=key)


def task_for(page, key):
    return page.locator(".actions").get_by_role("group", name=centre(key))


def decide(page, within, name):
    arm(page)
    with page.expect_navigation():
        button(within, name).click()


def as_sent(page, **changes):
    """The page's own form, with some inputs changed."""
    pairs = page.evaluate("[...new FormData(document.querySelector('form.columns'))]")
    return [[name, changes.get(name, value)] for name, value in pairs]


def test_a_form_shows_hides_and_works_out_its_fields_as_they_are_typed(at, look):
    ivy = at("ivy", "/new/travel")
    expect(box(ivy, "form.kind").locator(":checked")).to_have_text("Train")
    expect(field(ivy, "payer").locator(".chip")).to_contain_text("Sales")
    expect(field(ivy, "plate")).to_be_hidden()
    look(ivy, "new")

    box(ivy, "form.kind").select_option(label="Own car")
    expect(field(ivy, "plate")).to_contain_text("In capitals.")
    enter(ivy, {"plate": "B 123"} | DATES | {"lines[0].quantity": "3", "lines[0].price": "4,000.50"})
    expect(result(ivy, "lines[0].sum")).to_have_text("12,001.50")
    expect(result(ivy, "total")).to_have_text("12,001.50 EUR")
    expect(field(ivy, "lines[0].why")).to_be_visible()
    expect(field(ivy, "reason").locator(".required")).to_be_visible()
    expect(result(ivy, "back")).to_contain_text(re.compile(text("if-left-empty") + ".*2099"))
    expect(ivy.locator(".invalid")).to_have_count(0)
    expect(box(ivy, "form.lines[0].price")).to_be_focused()
    expect(box(ivy, "form.lines[0].price")).to_have_value("4,000.50")
    look(ivy, "filled")

    box(ivy, "form.kind").select_option(label="Train")
    expect(field(ivy, "plate")).to_be_hidden()
    enter(ivy, {"reason": "The fair"})
    saved(ivy)
    ivy.reload()
    expect(result(ivy, "total")).to_have_text("12,001.50 EUR")
    expect(field(ivy, "plate")).to_be_hidden()
    expect(box(ivy, "form.plate")).to_have_value("B 123")

    press(ivy, "Submit")
    expect(ivy.locator("h1")).to_contain_text("Travel by train")
    expect(ivy.locator(".values dd").first).to_have_text("Train")
    expect(ivy.locator(".values")).not_to_contain_text("Plate")
    expect(ivy.locator(".values tbody td")).to_have_text(["3", "4,000.50 EUR", "—", "12,001.50"])


def test_faults_are_marked_as_they_are_typed_and_empty_fields_only_once_sent(at, look):
    ivy = at("ivy", "/new/travel")
    box(ivy, "form.kind").select_option("car")
    enter(ivy, {"plate": "b-1", "lines[0].quantity": "0"})
    expect(ivy.locator(".invalid > .error")).to_have_text([text("fault-pattern"), text("fault-min.other", bound=1)])
    enter(ivy, {"plate": ""})
    expect(error(ivy, "plate")).to_have_text(text("fault-missing"))
    expect(error(ivy, "first")).to_have_count(0)

    enter(ivy, {"first": "2099-03-05", "last": "2099-03-01", "lines[0].quantity": "100", "lines[0].price": "600"})
    expect(error(ivy, "last")).to_have_text("The trip cannot end <b>before</b> it begins.")
    expect(error(ivy, "total")).to_have_text(text("fault-max.other", bound="50,000 EUR"))
    expect(error(ivy, "lines[0].quantity")).to_have_count(0)

    # The engine counts only the rows that are filled in.
    for _ in range(2):
        ivy.locator("[data-add]").click()
    enter(ivy, {"lines[0].price": "1", "lines[2].quantity": "7", "lines[2].price": "2"})
    expect(result(ivy, "lines[2].sum")).to_have_text("14")
    expect(result(ivy, "lines[1].sum")).to_have_text("—")
    expect(ivy.locator("#general-faults")).to_have_text("A car takes one line.")

    enter(ivy, {"first": ""})
    press(ivy, "Submit")
    expect(ivy.locator(".invalid > .error")).to_have_text([text("fault-missing")] * 2)
    expect(ivy.locator("#general-faults")).to_have_text("A car takes one line.")
    look(ivy, "refused")
    enter(ivy, {"plate": "B 1"})
    expect(error(ivy, "plate")).to_have_count(0)
    expect(error(ivy, "first")).to_have_text(text("fault-missing"))

    box(ivy, "form.kind").select_option("train")
    enter(ivy, {"first": "2001-01-01", "last": "2001-01-02"})
    expect(ivy.locator(".invalid > .error")).to_have_text([text("fault-past")])


def test_a_late_answer_changes_nothing_that_was_typed_since_and_a_lost_one_is_asked_for_again(at):
    ivy, held = at("ivy", "/new/travel"), []
    ivy.route("**/check", lambda route: held.append(route), times=1)
    with ivy.expect_request("**/check"):
        enter(ivy, {"lines[0].quantity": "2"})
    enter(ivy, {"lines[0].quantity": "5", "lines[0].price": "10"})
    expect(result(ivy, "total")).to_have_text("50 EUR")
    with ivy.expect_event("requestfinished", lambda request: request.url.endswith("/check")):
        held[0].continue_()
    expect(result(ivy, "total")).to_have_text("50 EUR")
    expect(box(ivy, "form.lines[0].quantity")).to_have_value("5")

    ivy.route("**/check", lambda route: route.abort(), times=1)
    enter(ivy, {"lines[0].quantity": "6"})
    expect(result(ivy, "total")).to_have_text("60 EUR")


def test_without_a_script_every_field_can_be_filled_in_and_worked_out(at, visitor):
    number = at("ivy", "/instances/claim-paid").inner_text(".request-number")
    ivy = sign_in(visitor(java_script_enabled=False), "ivy", "/new/travel")
    expect(field(ivy, "plate")).to_contain_text(text("only-if", condition="Kind = " + text("quoted", text="car")))
    box(ivy, "form.kind").select_option("car")
    enter(ivy, TRAVEL | {"plate": "b"})
    button(ivy, "Check and work out").click()
    expect(result(ivy, "total")).to_have_text("60 EUR")
    expect(error(ivy, "plate")).to_have_text(text("fault-pattern"))
    enter(ivy, {"plate": "B 7"})
    button(ivy, "Submit").click()
    expect(ivy.locator(".values")).to_contain_text("B 7")

    ivy.goto("/new/bill")
    enter(ivy, {"claim": number})
    button(ivy, "Submit").click()
    expect(ivy.locator(".values").get_by_role("link")).to_have_text("claim-paid")


def test_an_edit_and_a_resubmission_follow_the_rules_too(at, look):
    path = start(at, "travel", **TRAVEL)
    ann = at("ann", path)
    expect(result(ann, "total")).to_have_text("60 EUR")
    enter(ann, {"lines[0].quantity": "400"})
    expect(result(ann, "total")).to_have_text("12,000 EUR")
    missing = text("labelled", label="Reason for the cost", text=text("fault-missing"))
    expect(ann.locator("#general-faults")).to_have_text(missing)
    press(ann, "Approve")
    expect(ann.locator("#general-faults")).to_have_text(missing)
    look(ann, "edit")
    press(ann, "Return")
    press(ann, "Return")

    ivy = at("ivy", path)
    expect(field(ivy, "plate")).to_be_hidden()
    box(ivy, "form.kind").select_option("car")
    enter(ivy, {"plate": "B 9", "lines[0].price": "45"})
    expect(result(ivy, "total")).to_have_text("90 EUR")
    press(ivy, "Resubmit")
    expect(ivy.locator(".values")).to_contain_text("B 9")
    expect(ivy.locator(".values dd", has_text="90 EUR")).to_have_count(1)


def test_a_key_is_picked_from_a_large_table_by_those_who_may_fill_the_field_in(at, look):
    hal = at("hal", "/new/offer")
    box(hal, "form.part").click()
    expect(hal.get_by_role("option")).to_have_count(50)
    look(hal, "keys")
    enter(hal, {"part": "P1234567", "price": "1"})
    expect(error(hal, "part")).to_have_text(text("fault-choice"))
    pick(hal, "form.part", "99998")
    expect(error(hal, "part")).to_have_count(0)
    enter(hal, {"part": "P00001", "price": "2"})
    expect(error(hal, "part")).to_have_text(text("fault-two"))
    enter(hal, {"part": "", "price": "3"})
    press(hal, "Submit")
    expect(hal.locator(".values dd").first).to_have_text("P99998")

    path = urlparse(hal.url).path
    of_request = f"/pick/keys?request={path.split('/')[-1]}&table=parts"
    assert at("eve").evaluate(FETCH, [of_request, None])[0] == 200
    approve(at, path, "eve")
    assert at("joy").evaluate(FETCH, [of_request, None])[0] == 403
    assert at("ivy").evaluate(FETCH, [of_request, None])[0] == 404
    assert at("ivy").evaluate(FETCH, ["/pick/keys?flow=offer&table=parts", None])[0] == 403
    assert at("ivy").evaluate(FETCH, ["/pick/keys?flow=order&table=limits", None])[0] == 403


def test_the_answers_to_typing_are_the_same_whatever_is_hidden(at):
    def answers(request):
        eve = at("eve", f"/instances/{request}")
        edits = [{}, {"form.price": "0"}, {"form.price": "2"}, {"form.excuse": "None"}]
        said = [eve.evaluate(FETCH, [f"/instances/{request}/check", as_sent(eve, **edit)]) for edit in edits]
        assert [status for status, _ in said] == [200] * 4
        return [json.loads(answer) for _, answer in said]

    low = answers("offer-low")
    assert low == answers("offer-high")
    assert {name for answer in low for name in answer["fields"]} == {"form.part", "form.price", "form.excuse"}
    assert at("ivy").evaluate(FETCH, ["/instances/offer-low/check", [["form.price", "1"]]])[0] == 404


def test_an_owner_is_told_nothing_of_the_rows_of_others_as_they_type(at):
    ann = at("ann", "/instances/guarded")
    for edit in [{"form.lines[0].amount": "7"}, {"form.lines[0].centre": "CC002"}]:
        status, answer = ann.evaluate(FETCH, ["/instances/guarded/check", as_sent(ann, **edit)])
        assert status == 200
        assert not re.search(r"Thing 2|102|109|小魏|form\.total|lines\[1\]", answer), answer
    assert text("cause-FIELD_NOT_EDITABLE.group") in json.loads(answer)["parts"]["general-faults"]


def test_another_request_is_picked_among_those_that_fit_and_linked_for_those_who_may_read_it(at, look):
    number = at("ivy", "/instances/claim-paid").inner_text(".request-number")
    assert re.fullmatch(r"expense-\d+", number)
    expect(line(at("ivy", f"/?box=started&q={number}"), "claim-paid")).to_contain_text(number)

    ivy = at("ivy", "/new/bill")
    box(ivy, "form.claim").click()
    expect(ivy.get_by_role("option")).to_have_text([re.compile(f"claim-paid {number}")])
    look(ivy, "requests")
    for unfit in "claim-open", "claim-of-lin":
        enter(ivy, {"claim": unfit})
        ivy.locator("h1").click()
        checked(ivy)
        expect(error(ivy, "claim")).to_have_text(text("fault-choice"))
    pick(ivy, "form.claim", number)
    press(ivy, "Submit")
    expect(ivy.locator(".values").get_by_role("link")).to_have_attribute("href", "/instances/claim-paid")

    named = at("joy", ivy.url).locator(".values dd")
    expect(named).to_have_text(f"claim-paid{text('status-APPROVED')}{number}")
    expect(named.get_by_role("link")).to_have_count(0)


def test_what_a_step_forbids_has_no_button_and_what_needs_a_comment_asks_for_one(at):
    joy = at("joy", start(at, "bill", claim="claim-paid"))
    expect(joy.locator("button[value^=REJECT], button[value^=DELEGATE]")).to_have_count(0)
    rules = joy.locator(".node details")
    expect(rules).to_contain_text(text("policy-comment", actions=text("action-APPROVE")))
    expect(rules).to_contain_text(text("action-DELEGATE"))
    press(joy, "Claim and approve")
    expect(joy.locator("dialog #comment")).to_have_attribute("required", "")
    joy.fill("dialog #comment", "It matches")
    press(joy, "Claim and approve")
    expect(joy.locator(".notice.good")).to_contain_text(text("status-APPROVED"))


def test_an_owner_of_two_groups_tells_them_apart_edits_their_rows_and_decides_each(at, look):
    ann = at("ann", "/?q=shared")
    for key in "CC001", "CC009":
        expect(line(ann, centre(key))).to_have_count(1)
    look(ann, "inbox")

    ann = at("ann", "/instances/shared")
    expect(ann.locator(".line output[id$=centre]")).to_have_text(["CC001", "CC009"])
    expect(ann.locator("main")).not_to_contain_text(re.compile("Thing 2|CC002|Total"))
    ann.locator("[data-add]").click()
    box(ann, "form.lines[2].centre").select_option("CC009")
    enter(ann, {"lines[2].what": "Cable", "lines[2].amount": "5", "lines[1].amount": "0"})
    expect(error(ann, "lines[1].amount")).to_have_text(text("fault-min.other", bound="0.01 USD"))
    enter(ann, {"lines[1].amount": "125000000.50"})
    assert box(ann, "form.lines[1].amount").evaluate("box => box.scrollWidth <= box.clientWidth"), "digits are cut off"
    enter(ann, {"lines[1].amount": "50"})
    expect(result(ann, "lines[2].owner")).to_contain_text("Ann")
    expect(ann.locator(".invalid")).to_have_count(0)
    look(ann, "groups")
    decide(ann, task_for(ann, "CC009"), "Approve")

    ann = at("ann", "/instances/shared")
    expect(task_for(ann, "CC009")).to_have_count(0)
    expect(ann.locator(".line output[id$=centre]")).to_have_text(["CC001"])
    expect(ann.locator(".values tbody tr")).to_have_text([re.compile("Thing 9.*50 USD"), re.compile("Cable")])
    expect(ann.locator(".timeline > li").first).to_contain_text(centre("CC009"))
    decide(ann, task_for(ann, "CC001"), "Approve")

    ivy = at("ivy", "/instances/shared")
    expect(ivy.locator(".values dd > .scroll td:nth-child(3)")).to_have_text(["102 USD", "101 USD", "50 USD", "5 USD"])
    expect(ivy.locator(".waiting li")).to_have_text([re.compile(centre("CC002"))])


def test_two_hundred_groups_are_folded_and_counted(at, look):
    ann = at("ann", "/instances/wide")
    expect(ann.locator(".actions h2 .count")).to_have_text("25")
    expect(task_for(ann, "CC193")).to_be_hidden()
    look(ann, "many-tasks")
    enter(ann, {"lines[24].amount": "1"})
    ann.locator(".actions .fold > summary").click()
    decide(ann, task_for(ann, "CC193"), "Approve")

    ivy = at("ivy", "/instances/wide")
    counts = [text("step-RUNNING") + "199", text("step-PASSED") + "1"]
    expect(ivy.locator("[data-step=owners] .groups > summary")).to_have_text(counts)
    expect(ivy.locator(".waiting li:visible")).to_have_count(10)
    expect(ivy.locator(".fold > summary")).to_have_text(text("and-more", count=189))
    ivy.locator(".groups > summary").last.click()
    expect(ivy.locator(".group:visible")).to_contain_text(centre("CC193"))
    expect(ivy.locator(".timeline .edit tbody tr")).to_have_text([re.compile("293 USD"), re.compile(r"CC193\s*1 USD")])
    look(ivy, "many-groups")


def test_the_route_says_how_many_groups_there_will_be(at):
    ivy = at("ivy", "/new/order")
    ivy.locator("[data-add]").click()
    for row, key in enumerate(["CC001", "CC002"]):
        pick(ivy, f"form.lines[{row}].centre", key)
        enter(ivy, {f"lines[{row}].what": "Ink", f"lines[{row}].amount": "4"})
    expect(ivy.locator("#preview .tag")).to_have_text([text("group-count", count=2)])
    expect(ivy.locator("#preview .person bdi")).to_have_text([re.compile("Ann"), re.compile("小魏")])


def test_a_tally_counts_weights_and_names_the_veto(at, look):
    approve(at, "/instances/merger", "sam", "mei", "fay")
    joy = at("joy", "/instances/merger")
    node = joy.locator("[data-step=vote]")
    expect(node).to_contain_text(text("rule-percent-weight", share="50.001") + " · 60/50.001")
    expect(node.locator("li", has=joy.locator(".tag"))).to_have_text([re.compile(f"Max.*{text('veto')}")])
    expect(joy.locator("h1 .tag")).to_have_text(text("status-RUNNING"))
    look(joy, "weights")
    look(at("admin", "/admin/flows/resolution"), "flow")


def test_a_request_says_when_it_expires_and_then_that_it_has(at, look):
    soon = re.compile(text("expires-in", time=".+"))
    ivy = at("ivy", start(at, "travel", "Expires one day", **TRAVEL))
    expect(ivy.locator("h1 .tag").last).to_have_text(soon)
    expect(line(at("ann"), "Expires one day").locator(".state")).to_contain_text(soon)

    ivy = at("ivy", start(at, "flash"))
    ivy.evaluate("window.isWatched = true")
    expect(ivy.locator(".notice.warning")).to_have_text(re.compile(text("expired", time=".+")))
    expect(ivy.locator("h1 .tag")).to_have_text(text("status-REJECTED"))
    expect(ivy.locator(".timeline > li").first).to_contain_text(text("did-EXPIRE"))
    expect(ivy.locator(".timeline blockquote")).to_have_count(0)
    look(ivy, "expired")


def test_an_away_rule_is_in_the_persons_own_zone_wherever_their_browser_is(at):
    uwe = at("uwe", "/away")
    expect(uwe.locator("form.card")).to_contain_text(text("away-zone", zone="Europe/Berlin"))
    pick(uwe, "to", "Kim")
    # Berlin's clocks skip this hour, and Shanghai's do not.
    uwe.fill("#until", "2030-03-31T02:30")
    press(uwe, "Save")
    expect(uwe.locator("#until")).to_have_value("2030-03-31T03:30")
