import os
import shutil
from pathlib import Path

import pytest
from browsing import PATIENCE_MS, PHONE, SCREEN, sign_in
from playwright.sync_api import expect, sync_playwright
from words import READER

expect.set_options(timeout=PATIENCE_MS)


@pytest.fixture(scope="session")
def browser():
    env = os.environ | {"FONTCONFIG_FILE": str(Path(__file__).with_name("fonts.conf"))}
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=shutil.which("chromium"), env=env)


@pytest.fixture
def visitor(browser):
    """Opens a browser of someone's own. A script's error, an alert or a breach of the CSP in it fails the test."""
    contexts, faults = [], []

    def open_browser(**options):
        options = {"timezone_id": "Asia/Shanghai"} | (PHONE if SCREEN == "phone" else {}) | options
        context = browser.new_context(base_url=os.environ["CONSOLE"], **options)
        if "READER" in os.environ:
            context.add_cookies([{"name": "huiqian-language", "value": READER, "url": os.environ["CONSOLE"]}])
        context.set_default_timeout(PATIENCE_MS)
        # As in a tab in the background, or a page could reload itself in the middle of a test's step.
        context.add_init_script("Object.defineProperty(document, 'hidden', {get: () => !window.isWatched})")
        contexts.append(context)
        page = context.new_page()
        page.on("pageerror", faults.append)
        page.on("dialog", lambda dialog: (faults.append(dialog.message), dialog.dismiss()))
        page.on("console", lambda line: "Content Security Policy" in line.text and faults.append(line.text))
        return page

    yield open_browser
    for context in contexts:
        context.close()
    assert faults == []


@pytest.fixture
def at(visitor):
    """Someone's browser, at a path."""
    pages = {}

    def go(user, path="/"):
        if user in pages:
            pages[user].goto(path)
        else:
            pages[user] = sign_in(visitor(), user, path)
        return pages[user]

    return go
