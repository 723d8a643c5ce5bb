import shutil
import threading
from contextlib import ExitStack, contextmanager
from types import SimpleNamespace

import httpx
import pytest

from tests.web.driver import Board
from trellis.web import server
from trellis.web.jobs import Jobs

QUIET = ["--disable-background-networking", "--disable-component-update", "--no-pings", "--disable-gpu"]


@contextmanager
def running(file, time):
    site = server.site_for(file and str(file), Jobs(time, threads=1, memory=32))
    listener = server.listen("127.0.0.1", 0)
    url = server.url_of(listener)
    process = server.Server(site, "127.0.0.1")
    thread = threading.Thread(target=process.serve_on, args=(listener,))
    thread.start()
    try:
        yield SimpleNamespace(url=url, searches=site.searches)
    finally:
        site.searches.stop_all()
        process.should_exit = True
        thread.join()


@pytest.fixture
def serve():
    """Start servers on loopback, as `trellis serve FILE --time SECONDS` would."""
    with ExitStack() as stack:
        yield lambda file=None, time=1: stack.enter_context(running(file, time))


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


@pytest.fixture
def open_board(serve, browser):
    """Open the page of a new server. The test fails on any console error, and on any request to another address."""
    boards = []

    def open_page(file=None, time=1, analysing=False, script="", **context):
        context = {"viewport": {"width": 1280, "height": 800}, "reduced_motion": "reduce", **context}
        window = browser.new_context(**context)
        window.add_init_script(script)
        boards.append(Board(window, serve(file, time), analysing))
        return boards[-1]

    yield open_page
    for board in boards:
        board.page.context.close()
    assert [fault for board in boards for fault in board.faults] == []
