"""The board's main paths in Firefox, which CI does not have: `make test-firefox`."""

import json
import os
from pathlib import Path

import pytest
from selenium import webdriver
from selenium.webdriver import ActionChains, Keys
from selenium.webdriver.support.select import Select
from selenium.webdriver.support.wait import WebDriverWait

import trellis
from tests.web.driver import write

PROGRAMS = Path(os.environ["FIREFOX_BIN"])


class Page:
    def __init__(self, driver):
        self.driver = driver

    def wait(self, condition):
        return WebDriverWait(self.driver, 30, 0.05).until(lambda _: condition())

    def find(self, selector):
        return self.wait(lambda: self.driver.find_elements("css selector", selector))[0]

    def text(self, selector):
        return self.driver.execute_script("return document.querySelector(arguments[0])?.textContent ?? ''", selector)

    def says(self, selector, text):
        self.wait(lambda: text in self.text(selector))
        assert "The page has failed" not in self.text("#toast")

    def click(self, selector):
        self.wait(self.find(selector).is_displayed)
        self.find(selector).click()

    def cell(self, name):
        self.find("main[aria-busy=false]")
        return self.find(f"[data-cell='{name}']")

    def click_cells(self, *names):
        for name in names:
            ActionChains(self.driver, duration=0).click(self.cell(name)).perform()

    def keys(self, *keys):
        ActionChains(self.driver).send_keys(*keys).perform()

    def document(self):
        self.click("#save")
        self.wait(self.find("#saved").is_displayed)
        text = self.find("#saved").get_property("value")
        self.click("#save-dialog [data-close]")
        return json.loads(text)


@pytest.fixture(scope="module")
def firefox():
    options = webdriver.FirefoxOptions()
    options.binary_location = str(PROGRAMS / "FirefoxApp/firefox")
    for argument in ("-headless", "--width=1280", "--height=900"):
        options.add_argument(argument)
    with webdriver.Firefox(options, webdriver.FirefoxService(str(PROGRAMS / "geckodriver"))) as driver:
        yield driver


@pytest.fixture
def visit(firefox, serve):
    def open_page(file):
        page = Page(firefox)
        page.server = serve(file)
        firefox.get(page.server.url)
        page.find("main[aria-busy=false]")
        return page

    yield open_page
    firefox.get("about:blank")


def test_steps_by_click_drag_and_key_are_undone_reloaded_and_saved(visit):
    page = visit("breakthrough")
    page.says("#lines", "step from")
    page.click("#analysing")
    page.click_cells("a2", "a5")
    page.says("#status", "A piece moves one square forward")
    page.click_cells("a2", "a3")
    page.says("#status b", "Black to move")
    ActionChains(page.driver, duration=0).drag_and_drop(page.cell("b7"), page.cell("b6")).perform()
    page.says("#status b", "White to move")
    page.keys("b", Keys.DOWN * 9, Keys.LEFT * 9, Keys.UP * 2, Keys.ENTER, Keys.UP, Keys.ENTER)
    page.says("#status b", "Black to move")
    page.click("#undo")
    page.driver.refresh()
    page.find("main[aria-busy=false]")
    page.click("#restore:enabled")
    assert page.document()["moves"] == ["a2-a3", "b7-b6", "a3-a4"]


def test_the_gallery_the_rules_and_the_editor(visit):
    page = visit("connect4")
    page.click("#new")
    page.click("#games [name=cups]")
    page.click("#start-rules")
    page.says("#guide", "How it ends")
    page.click("#rules-dialog [data-close]")
    page.click("#edit")
    page.click("#editor [name='Cups: Zombie']")
    page.click_cells("a3")
    page.find("[name='Stashes: Plants']").send_keys(Keys.END, Keys.BACKSPACE * 2, "8", Keys.TAB, "8")
    page.click("#editor-done")
    page.wait(lambda: not page.find("#editor").is_displayed())
    setup = page.document()["setup"]
    assert (setup["stash"], setup["grid"]) == ({"plants": 8, "zombies": 8}, ["..Z..", "....."])


def test_a_match_with_the_tutor_its_review_and_a_lesson(visit, tmp_path):
    page = visit(write(tmp_path / "in.json", game="connect4", moves="17171"))
    page.click("#challenge")
    Select(page.find("#level")).select_by_value("4")
    page.click("#begin")
    page.says("#status b", "Your move")
    page.click_cells("d1")
    page.click("#play-on")
    page.says("#status b", "You lose")
    assert trellis.load(page.document()).result == "x"
    page.click("#review")
    page.says("#mistakes .better", "Drop in column 1")
    page.click("#lessons button:last-of-type")
    page.says("#coach", "Find a better turn")
    page.click("#reveal")
    page.says("#coach", "The solution")


def test_the_page_goes_on_when_the_server_is_back(visit, serve):
    page = visit("connect4")
    page.server.stop()
    page.click_cells("d1")
    page.says("#offline", "does not answer")
    serve("connect4", port=page.server.port)
    page.says("#status b", "O to move")
