"""Works the web board as a user would, with real clicks."""

import json
import time

import pytest

from trellis.rules.position import unwrap

TIMEOUT = 60_000  # Milliseconds; generous, since only a failing test waits for it

expect = pytest.importorskip("playwright.sync_api").expect
expect.set_options(timeout=TIMEOUT)

PHONE = {"viewport": {"width": 375, "height": 740}, "has_touch": True}
READY = "main[aria-busy=false]"
# Opens a dialog, reads a property of its parts and closes it, all before the browser has spent a frame on it.
PEEK = """([name, selector, property]) => new Promise((resolve, reject) => {
    const dialog = document.getElementById(`${name}-dialog`);
    const observer = new MutationObserver(() => {
        observer.disconnect();
        resolve([...dialog.querySelectorAll(selector)].map((part) => part[property]));
        dialog.close();
    });
    observer.observe(dialog, { attributeFilter: ["open"] });
    setTimeout(() => reject(new Error(`${name} did not open`)), 60000);
    document.getElementById(name).click();
})"""


def write(path, **document):
    path.write_text(json.dumps(document))
    return path


def wait_until(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


class Board:
    def __init__(self, page, server, analysing):
        self.server = server
        self.faults = []
        self.page = page
        page.set_default_timeout(TIMEOUT)
        self._listeners = {
            "console": lambda message: message.type == "error" and self.faults.append(message.text),
            "pageerror": lambda error: self.faults.append(str(error)),
            "request": lambda request: server.url in request.url or self.faults.append(request.url),
        }
        for event, listener in self._listeners.items():
            page.on(event, listener)
        self.click = page.touchscreen.tap if page.evaluate("navigator.maxTouchPoints") else page.mouse.click
        page.goto(server.url)
        self.ready()
        if not analysing:
            page.locator("#analysing").dispatch_event("click")

    def leave(self):
        if not self.page.is_closed():
            self.page.goto("about:blank")
        for event, listener in self._listeners.items():
            self.page.remove_listener(event, listener)

    def ready(self):
        self.page.locator(READY).wait_for(state="attached")

    def forgive(self, cause):
        """Chromium logs every request that fails, even where the page expects it."""
        self.faults[:] = [fault for fault in self.faults if cause not in fault]

    def center(self, selector):
        box = self.page.locator(selector).bounding_box()
        return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2

    def click_cell(self, name):
        self.click(*self.center(f"[data-cell='{name}']"))

    def drag(self, origin, target):
        self.page.mouse.move(*self.center(f"[data-cell='{origin}']"))
        self.page.mouse.down()
        self.page.mouse.move(*self.center(f"[data-cell='{target}']"))
        self.page.mouse.up()

    def enter(self, position, token):
        """Make a step by clicks, and return the position that the page should then show."""
        rules, state = unwrap(position)
        scene = rules.scene(state)
        for cell in scene.steps[token].cells if scene else ():
            self.click_cell(cell)
        button = f":is(#menu:not([hidden]), {READY} #actions) [data-token='{token}']"
        if not (scene and scene.steps[token].cells) or self.page.is_visible("#menu"):
            self.click(*self.center(button))
        self.ready()
        assert self.tokens("#moves .current")[-1] == token
        return position.play(token)

    def play(self, position, tokens):
        for token in tokens:
            position = self.enter(position, token)
        return position

    def press(self, key):
        self.page.keyboard.press(key)
        self.ready()

    def tokens(self, selector):
        """The steps that some phrases of the move list stand for."""
        return " ".join(self.page.locator(selector).evaluate_all("(steps) => steps.map((step) => step.title)")).split()

    def main_line(self):
        return self.tokens("#moves .turn .step")

    def status(self):
        return self.page.text_content("#status b")

    def edit(self, tool, *cells):
        self.page.click(f'#editor button[name="{tool}"]')
        for cell in cells:
            self.click_cell(cell)
        self.edited()

    def edited(self):
        self.page.locator("#editor[aria-busy=false]").wait_for()

    def download(self, button, path):
        self.page.click("#save")
        with self.page.expect_download() as download:
            self.page.click(button)
        download.value.save_as(path)
        return path

    def document(self):
        """The game as the Save dialog offers it."""
        return json.loads(self.page.evaluate(PEEK, ["save", "#saved", "value"])[0])

    def do(self, selector):
        self.page.click(selector)
        self.ready()

    def reload(self):
        self.page.reload()
        self.ready()

    def drop(self, name, text):
        """Drop a file on the page."""
        script = """([name, text]) => {
            const dataTransfer = new DataTransfer();
            dataTransfer.items.add(new File([text], name));
            dispatchEvent(new DragEvent("drop", { dataTransfer }));
        }"""
        self.page.evaluate(script, [name, text])

    def earlier_games(self):
        """What Open lists, without the times."""
        texts = self.page.evaluate(PEEK, ["open", ".reopen", "innerText"])
        return [text.rpartition(" · ")[0].replace("\n", " | ") for text in texts]

    def reopen(self, text):
        self.page.click("#open")
        self.do(f"#recent .reopen:has-text('{text}')")

    def open_file(self, path):
        self.page.click("#open")
        self.page.set_input_files("#file", path)
        self.page.locator("#open-dialog").wait_for(state="hidden")
        self.ready()
