import shutil
import threading
from contextlib import ExitStack, contextmanager
from types import SimpleNamespace

import httpx
import pytest

from trellis.web import server
from trellis.web.jobs import Jobs

QUIET = ["--disable-background-networking", "--disable-component-update", "--no-pings", "--disable-gpu"]
# Painting is much of the work, so it gets few pixels.
SCREEN = {"viewport": {"width": 1280, "height": 800}, "device_scale_factor": 0.25, "reduced_motion": "reduce"}


@contextmanager
def running(file, time, port):
    site = server.site_for(file and str(file), Jobs(time, threads=1, memory=32))
    listener = server.listen("127.0.0.1", port)
    url = server.url_of(listener)
    process = server.Server(site, "127.0.0.1")
    thread = threading.Thread(target=process.serve_on, args=(listener,))
    thread.start()

    def stop():
        site.searches.stop_all()
        process.should_exit = True
        thread.join()

    try:
        yield SimpleNamespace(url=url, port=listener.getsockname()[1], searches=site.searches, stop=stop)
    finally:
        stop()


@pytest.fixture(autouse=True)
def _always(own_registry):
    """Or the gallery would show the games, some of them faulty, that other tests have registered."""


@pytest.fixture
def serve():
    """Start servers on loopback, as `trellis serve FILE --time SECONDS` would."""
    with ExitStack() as stack:
        yield lambda file=None, time=1, port=0: stack.enter_context(running(file, time, port))


@pytest.fixture
def connect(serve):
    clients = []

    def connect_to(*arguments, **keywords):
        server = serve(*arguments, **keywords)
        clients.append(httpx.Client(base_url=f"{server.url}api/", trust_env=False, timeout=60, verify=False))
        clients[-1].searches = server.searches
        return clients[-1]

    yield connect_to
    for client in clients:
        client.close()


@pytest.fixture(scope="module")
def browser():
    chromium = shutil.which("chromium") or pytest.skip("Debian's chromium is not on PATH")
    with pytest.importorskip("playwright.sync_api").sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=QUIET)


@pytest.fixture(scope="module")
def window(browser):
    """A new tab costs Chromium more than most tests do, so they share one."""
    return browser.new_context(**SCREEN)


@pytest.fixture
def open_board(serve, browser, window):
    """Open the page of a new server. The test fails on any console error, and on any request to another address."""
    from tests.web.driver import Board

    boards = []

    def open_page(file=None, time=1, analysing=False, script="", **screen):
        server = serve(file, time)
        if script or screen:
            page = browser.new_page(**SCREEN | screen)
            page.add_init_script(f'if (location.protocol === "http:") {{ {script} }}')  # A blank page has no storage.
        else:
            page = window.pages[0] if window.pages else window.new_page()
            page.set_viewport_size(SCREEN["viewport"])
            earlier = {"origin": server.url.rstrip("/"), "storageTypes": "local_storage"}  # A port may come again.
            window.new_cdp_session(page).send("Storage.clearDataForOrigin", earlier)
        boards.append(Board(page, server, analysing))
        return boards[-1]

    yield open_page
    for board in boards:
        board.leave()
    for opened in [*window.pages[1:], *(context for context in browser.contexts if context != window)]:
        opened.close()
    assert [fault for board in boards for fault in board.faults] == []
