"""Shared steps, retiring, and delegation that comes back."""

from browsing import box, button, pick, press, saved, start
from playwright.sync_api import expect


def review(step):
    return f"fragment: review\nsteps:\n  - approve: {{id: check, {step}}}\n"


def publish(at, path, source):
    page = at("admin", path)
    box(page, "source").fill(source)
    press(page, "Publish")
    return page


def test_a_lent_task_comes_back_for_the_decision(at):
    path = start(at, "expense", amount="120")
    ann = at("ann", path)
    press(ann, "Delegate")
    pick(ann, "users", "Bob")
    ann.get_by_label("Have it come back").check()
    expect(ann.locator("dialog")).to_contain_text("and then you decide")
    press(ann, "Delegate")
    expect(ann.locator(".waiting")).to_contain_text("Waiting for advice")
    expect(button(ann, "Call it back")).to_be_visible()
    expect(button(ann, "Approve")).to_have_count(0)
    press(at("bob", path), "Advise approval")
    expect(button(at("ann", path), "Approve")).to_be_visible()


def test_a_changed_fragment_leads_to_the_flows_that_are_behind(at):
    publish(at, "/admin/editor?shared=1", review("by: [max], skip_when: form.sum < 1"))
    page = publish(at, "/admin/editor", "flow: loan\nsteps: [include: review]\n")
    expect(page.locator("#preview")).to_contain_text("Fragment review, line 3")
    publish(at, "/admin/editor", "flow: loan\nform: {sum: {type: decimal, required: true}}\nsteps: [include: review]\n")

    page = publish(at, "/admin/editor?fragment=review", review("by: [fay]"))
    page.locator(".versions li", has_text="Behind").get_by_role("link", name="loan").click()
    expect(page.locator("#preview")).to_contain_text("Ready to publish as version 2")
    press(page, "Publish")
    press(page, "Retire all older versions")
    expect(button(page, "Reinstate v1")).to_be_visible()


def test_a_retired_flow_is_not_offered_and_its_drafts_wait(at):
    path = start(at, "expense", amount="5")
    ivy = at("ivy", path)
    press(ivy, "Withdraw")
    press(ivy, "Withdraw")
    expect(button(ivy, "Submit again")).to_be_visible()
    box(at("ivy", "/new/expense"), "form.amount").fill("77")
    saved(ivy)
    draft = ivy.url

    admin = at("admin", "/admin/flows/expense")
    press(admin, "Retire this flow")
    expect(admin.locator("main")).to_contain_text("takes no new requests")
    expect(at("ivy", "/new").locator(".tile", has_text="Expense")).to_have_count(0)
    expect(button(at("ivy", path), "Submit again")).to_have_count(0)
    expect(at("ivy", "/new/expense").locator("main")).to_contain_text("has been retired")
    expect(button(at("ivy", draft), "Submit")).to_be_disabled()

    press(admin, "Reinstate this flow")
    press(at("ivy", draft), "Submit")
    assert "/instances/" in ivy.url
