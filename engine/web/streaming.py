"""Runs a search in a thread and streams what it reports, one JSON object a line, for as long as the page listens."""

import asyncio
import json
import logging
import threading
from collections.abc import Callable, Mapping
from typing import Any

from starlette.responses import Response
from starlette.types import Receive, Scope, Send

from trellis.base.errors import OperationalError, PositionError, printable
from trellis.rules.blame import GameError
from trellis.study.tactics import Stopped

Report = Callable[[Mapping[str, Any]], None]
Job = Callable[[threading.Event, Report], None]

MAX_SEARCHES = 4


def failure(error: Exception) -> dict[str, str]:
    """What the page is told. The terminal is told too, unless the request was to blame."""
    log = logging.getLogger("trellis")
    if not isinstance(error, PositionError):
        log.error("a request of the board failed", exc_info=error)
        return {"error": printable(f"the server failed ({type(error).__name__}: {error}); its terminal shows more")}
    if isinstance(error, GameError | OperationalError):
        log.error("%s", error)
    return {"error": str(error)}


class Searches:
    """The searches that are running. More than `MAX_SEARCHES` wait for their turn."""

    def __init__(self) -> None:
        self._slots = asyncio.Semaphore(MAX_SEARCHES)
        self._stops: set[threading.Event] = set()
        self._closing = False

    def __len__(self) -> int:
        return len(self._stops)

    def stop_all(self) -> None:
        self._closing = True
        for stop in list(self._stops):
            stop.set()

    async def run(self, job: Job, stop: threading.Event, report: Report) -> None:
        self._stops.add(stop)
        try:
            async with self._slots:
                if not (stop.is_set() or self._closing):
                    await asyncio.to_thread(job, stop, report)
        except Stopped:
            pass
        except Exception as error:
            report(failure(error))
        finally:
            self._stops.discard(stop)
        if self._closing:
            report({"error": "the server is stopping", "closing": True})


class SearchResponse(Response):
    """Sets the job's stop event as soon as the connection closes."""

    def __init__(self, searches: Searches, job: Job) -> None:
        super().__init__()
        self._searches = searches
        self._job = job

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        loop = asyncio.get_running_loop()
        stop = threading.Event()
        lines: asyncio.Queue[bytes] = asyncio.Queue()

        def report(message: Mapping[str, Any]) -> None:
            loop.call_soon_threadsafe(lines.put_nowait, json.dumps(message).encode() + b"\n")

        async def stop_on_disconnect() -> None:
            while (await receive())["type"] != "http.disconnect":
                pass
            stop.set()

        watcher = asyncio.create_task(stop_on_disconnect())
        search = asyncio.create_task(self._searches.run(self._job, stop, report))
        search.add_done_callback(lambda _: lines.put_nowait(b""))
        try:
            headers = [(b"content-type", b"application/x-ndjson")]
            await send({"type": "http.response.start", "status": 200, "headers": headers})
            while line := await lines.get():
                await send({"type": "http.response.body", "body": line, "more_body": True})
            await search
            await send({"type": "http.response.body", "body": b""})
        finally:
            stop.set()
            watcher.cancel()
