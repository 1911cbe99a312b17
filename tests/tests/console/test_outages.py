"""Deciding while the gateway, the processor, Kafka or PostgreSQL is away."""

import contextlib
import os
import urllib.request

import pytest
from browsing import PATIENCE_MS, arm, box, button, press, submit
from playwright.sync_api import expect
from words import text


def order(what):
    request = urllib.request.Request(f"{os.environ['OPERATOR']}/{what}", method="POST")
    with urllib.request.build_opener(urllib.request.ProxyHandler({})).open(request) as answer:
        return answer.read().decode()


@contextlib.contextmanager
def without(server):
    order(f"stop-{server}")
    try:
        yield
    finally:
        order(f"start-{server}")


def until(page, is_done, try_again):
    """A server that has just started may take a few tries."""
    for _ in range(PATIENCE_MS // 1000):
        if is_done():
            return
        page.wait_for_timeout(1000)
        try_again()
    pytest.fail(page.inner_text("main"))


def assert_approved_once(at, path):
    ivy = at("ivy", path)
    expect(ivy.locator(".timeline blockquote")).to_have_text(["Nearly lost"])
    expect(ivy.locator(".waiting")).to_contain_text("Joy")
    expect(at("ann", path).locator("#comment")).to_be_empty()


def about_to_approve(at):
    path = submit(at)
    ann = at("ann", path)
    ann.fill("#comment", "Nearly lost")
    return ann, path


def test_a_failed_delivery_is_really_sent_again(at):
    with without("bridge"):
        submit(at, "Unheard of")
        admin = at("admin", "/admin/deliveries")
        until(admin, admin.locator(".request").count, admin.reload)
    admin.locator(".request input").check()
    press(admin, "Send selected again")
    assert order("next-message") == '"Your approval is needed: Unheard of"'


def test_a_form_stays_and_is_kept_while_the_gateway_is_down(at):
    ivy = at("ivy", "/new/trip")
    with without("gateway"):
        box(ivy, "form.amount").fill("77")
        expect(ivy.locator(".draft")).to_contain_text(text("draft-unsaved"))
        button(ivy, "Submit").click()
        expect(ivy.locator(".draft")).to_contain_text(text("draft-unsent"))
        address = ivy.url
        ivy.goto("about:blank")
    ivy.goto(address)
    expect(box(ivy, "form.amount")).to_have_value("77")
    press(ivy, "Submit")
    expect(ivy.locator(".values")).to_contain_text("77")


def test_an_approval_that_is_queued_takes_effect_once_even_if_its_page_is_left(at):
    ann, path = about_to_approve(at)
    with without("processor"):
        arm(ann)
        button(ann, "Approve").click()
        expect(ann.locator("h1")).to_have_text(text("problem-PENDING"))
        ann.reload()
        expect(ann.locator("#comment")).to_have_value("Nearly lost")
    until(ann, ann.locator(".timeline blockquote").count, ann.reload)
    assert_approved_once(at, path)


def test_an_approval_without_kafka_is_kept_and_sent_again(at):
    ann, path = about_to_approve(at)
    with without("kafka"):
        arm(ann)
        button(ann, "Approve").click()
        expect(button(ann, "Send it again")).to_be_visible()
    until(ann, lambda: "done=" in ann.url, lambda: press(ann, "Send it again"))
    assert_approved_once(at, path)


def test_an_approval_without_postgresql_stays_on_its_page(at):
    ann, path = about_to_approve(at)
    with without("postgres"):
        arm(ann)
        button(ann, "Approve").click()
        expect(ann.locator(".draft")).to_contain_text(text("draft-unsent"))
    until(ann, lambda: ann.request.get("/pulse").ok, lambda: None)
    press(ann, "Approve")
    assert_approved_once(at, path)
