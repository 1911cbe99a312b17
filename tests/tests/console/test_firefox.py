"""The pages that decide, in the system's Firefox, which Playwright cannot drive."""

import os
import shutil

import pytest
from browsing import PATIENCE_MS, PICTURE, start, submit
from selenium import webdriver
from selenium.common.exceptions import WebDriverException
from selenium.webdriver.common.by import By
from selenium.webdriver.support.wait import WebDriverWait


class Firefox:
    def __init__(self, driver):
        self.driver = driver

    def until(self, condition):
        patient = WebDriverWait(self.driver, PATIENCE_MS / 1000, 0.1, ignored_exceptions=[WebDriverException])
        return patient.until(lambda _: condition())

    def find(self, selector):
        return self.until(lambda: self.driver.find_element(By.CSS_SELECTOR, selector))

    def has(self, selector, words):
        self.until(lambda: words in self.driver.find_element(By.CSS_SELECTOR, selector).text)

    def open(self, path):
        self.driver.get(os.environ["CONSOLE"] + path)

    def press(self, selector):
        """Once it takes a click, and until the next page has come."""
        self.until(lambda: self.driver.execute_script("return !arguments[0].getAnimations()[0]", self.find(selector)))
        self.driver.execute_script("window.isOld = true")
        self.find(selector).click()
        self.until(lambda: self.driver.execute_script("return !window.isOld && document.readyState === 'complete'"))


@pytest.fixture(scope="module")
def ann():
    options = webdriver.FirefoxOptions()
    options.binary_location = shutil.which("firefox-esr")
    options.add_argument("-headless")
    with webdriver.Firefox(options, webdriver.FirefoxService(os.environ["GECKODRIVER"])) as driver:
        firefox = Firefox(driver)
        firefox.open("/new")
        firefox.find("[name=user]").send_keys("ann")
        firefox.press("button")
        yield firefox


def test_a_comment_outlasts_a_reload_and_a_dialog_and_goes_with_the_approval(at, ann, tmp_path):
    path = start(at, "order", amount="5")
    ann.open(path)
    (tmp_path / "photo.png").write_bytes(PICTURE)
    ann.find("[data-field=attachment]").send_keys(str(tmp_path / "photo.png"))
    ann.has(".attach .file", "photo.png")
    ann.find("#comment").send_keys("Fine by me")
    ann.driver.refresh()
    ann.until(lambda: ann.find("#comment").get_property("value") == "Fine by me")
    ann.press("[value^=RETURN]")
    ann.has("dialog:modal", "Nobody's decision will be voided")
    ann.driver.back()
    ann.until(lambda: not ann.driver.find_elements(By.CSS_SELECTOR, "dialog"))
    ann.press("[name=open][value^=APPROVE]")
    ann.press("dialog:modal [name=do]")
    ann.has(".notice.good", "Approved")
    timeline = at("ivy", path).inner_text(".timeline")
    assert (timeline.count("Fine by me"), timeline.count("photo.png")) == (1, 1)


def test_a_rejection_is_confirmed_in_a_dialog(at, ann):
    path = submit(at)
    ann.open(path)
    ann.press("[value^=REJECT]")
    ann.press("dialog:modal [name=do]")
    assert at("ivy", path).inner_text("h1 .tag") == "Rejected"


def test_back_moves_no_tick_and_a_batch_decides_what_it_names(at, ann):
    paths = {title: submit(at, title) for title in ["First", "Second"]}
    ann.open("/")
    ann.find("[aria-label=Second]").click()
    ann.press(f"a[href='{paths['First']}']")
    paths["Late"] = submit(at, "Late")
    ann.driver.back()
    ann.until(lambda: ann.find("[aria-label=Late]") and ann.find("[aria-label=Second]").is_selected())
    ann.press("[name=open][value=approve]")
    assert [it.text for it in ann.driver.find_elements(By.CSS_SELECTOR, ".request .title")] == ["Second"]
    ann.press("[name=do]")
    ann.has(".notice", "Second")
    assert ["Ann" in at("ivy", path).inner_text(".waiting") for path in paths.values()] == [True, False, True]
