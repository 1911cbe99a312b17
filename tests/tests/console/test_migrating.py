"""Moving requests to a new version, and an admin's signer. migrating.rs sets the scene."""

from browsing import line, pick, press, sign_in
from playwright.sync_api import expect


def test_one_request_ends_by_a_migration_only_with_a_tick(at):
    admin = at("admin", "/instances/single?open=MIGRATE")
    dialog = admin.locator("dialog")
    expect(dialog).to_contain_text("from version 1 of the flow to version 2")
    dialog.locator("[name=comment]").fill("Simpler")
    press(admin, "Move to the latest version")
    expect(dialog).to_contain_text("the request would end at once: Approved")
    with admin.expect_navigation():
        dialog.get_by_label("End the request").click()
    press(admin, "Move to the latest version")
    expect(admin.locator(".timeline")).to_contain_text("Now on version 2")
    expect(at("bob", "/instances/single").locator("h1")).to_contain_text("single")


def test_an_admin_adds_a_signer(at):
    admin = at("admin", "/instances/short?open=ADD_SIGN:1")
    pick(admin, "users", "Lee")
    admin.get_by_label("Before them").check()
    admin.locator("dialog [name=comment]").fill("Legal must see it")
    press(admin, "Add signers")
    expect(line(at("lee"), "short")).to_be_visible()


def test_all_requests_of_a_version_move_after_a_preview_without_a_script(visitor):
    admin = sign_in(visitor(java_script_enabled=False), "admin", "/instances?flow=memo&version=1&step=b")
    expect(admin.locator(".request .title")).to_have_text(["ending"])
    admin.goto("/admin/flows/memo")
    admin.get_by_role("button", name="requests to v2").click()
    # Groups of one size come in the order of their requests, which were submitted at once.
    expect(admin.locator(".request")).to_have_count(4)
    for outcome in "Ends for good", "Left as it is", "Asks Editor", "Asks nobody new":
        expect(admin.locator(".request", has_text=outcome)).to_have_count(1)
    admin.reload()
    admin.fill("#reason", "Simpler")
    admin.get_by_role("button", name="Go ahead").click()
    expect(admin.locator(".notice")).to_contain_text("Changed: 2 of 4")
    admin.reload()
    expect(admin.locator(".notice")).to_contain_text("Changed: 2 of 4")
    admin.goto("/instances?flow=memo&version=1")
    expect(admin.locator(".request .title")).to_have_count(2)


def test_all_that_a_search_finds_are_terminated_only_with_a_tick(at):
    admin = at("admin", "/instances?flow=memo&version=2&step=long")
    admin.get_by_text("Change all of these at once").click()
    press(admin, "Terminate them")
    admin.fill("#reason", "Out of date")
    press(admin, "Go ahead")
    expect(admin.locator(".notice.bad")).to_contain_text("Each of these requests would end")
    expect(admin.locator("#reason")).to_have_value("Out of date")
    admin.get_by_label("would end for good: 1").check()
    press(admin, "Go ahead")
    expect(admin.locator(".notice")).to_contain_text("Changed: 1 of 1")
