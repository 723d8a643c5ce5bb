"""Opens the board's port and serves it until the process is interrupted."""

import errno
import os
import socket
from collections.abc import Iterable
from contextlib import suppress
from functools import partial
from pathlib import Path
from types import FrameType

import uvicorn

from trellis.arena.folder import GAMES, MANIFEST
from trellis.base import document
from trellis.base.errors import PositionError, printable
from trellis.rules import sources
from trellis.web.app import Site
from trellis.web.collection import Collection
from trellis.web.jobs import Jobs

USUAL_PORT = 8735
_PORTS_TRIED = 20


def site_for(file: str | None, jobs: Jobs) -> Site:
    """The board for a command line's FILE: a game, a position, a .jsonl file or a tournament's folder."""
    if file is None:
        return Site(jobs)
    if any(os.path.isfile(Path(file, name)) for name in (GAMES, MANIFEST)):  # noqa: PTH113 - Path's can raise
        file = str(Path(file, GAMES))
    elif not sources.holds_lines(file):
        return Site(jobs, sources.open_game(file), file=Path(file).name if Path(file).suffix else None)
    else:
        with document.located(file):
            next(document.read_lines(file), None)  # A file that cannot be read is refused now.
    first = None
    with suppress(PositionError):  # The list says what is wrong with a game, and there may be none yet.
        first = next(sources.read_positions(file))
    return Site(jobs, first, Collection(file, partial(_lines_so_far, file)))


def _lines_so_far(file: str) -> Iterable[str]:
    return document.read_lines(file) if Path(file).exists() else ()


def listen(host: str, port: int | None) -> socket.socket:
    """Without a port, the usual one or the next that is free. A browser keeps its stored games by port."""
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    *preferred, last = range(USUAL_PORT, USUAL_PORT + _PORTS_TRIED) if port is None else [port]
    try:
        for candidate in preferred:
            try:
                return socket.create_server((host, candidate), family=family)
            except OSError as error:
                if error.errno != errno.EADDRINUSE:
                    raise
        return socket.create_server((host, last), family=family)
    except (OSError, TypeError) as error:
        cause = str(getattr(error, "strerror", error)).partition(" (while")[0]
        raise PositionError(f"cannot listen on {printable(host)}, port {port or USUAL_PORT}: {cause}") from None


def url_of(listener: socket.socket) -> str:
    host, port = listener.getsockname()[:2]
    host = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(host, host)
    return f"http://[{host}]:{port}/" if ":" in host else f"http://{host}:{port}/"


class Server(uvicorn.Server):
    def __init__(self, site: Site, host: str) -> None:
        config = uvicorn.Config(
            site.app(host), log_level="warning", ws="none", lifespan="off", proxy_headers=False, server_header=False
        )
        super().__init__(config)
        self._searches = site.searches

    def handle_exit(self, sig: int, frame: FrameType | None) -> None:
        """Uvicorn waits for open responses, so the searches that feed them are stopped."""
        self._searches.stop_all()
        super().handle_exit(sig, frame)

    def serve_on(self, listener: socket.socket) -> None:
        with listener, suppress(KeyboardInterrupt):
            self.run([listener])
