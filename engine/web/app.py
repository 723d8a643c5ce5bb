"""The server's routes. They read requests and call the other modules here."""

import json
import secrets
from collections.abc import Callable
from contextlib import nullcontext
from functools import partial
from pathlib import Path
from typing import Any

from starlette.applications import Starlette
from starlette.concurrency import run_in_threadpool
from starlette.middleware import Middleware
from starlette.requests import ClientDisconnect, Request
from starlette.responses import Response
from starlette.routing import Mount, Route
from starlette.staticfiles import StaticFiles

from trellis.base import document
from trellis.base.errors import PositionError
from trellis.base.fields import Field
from trellis.draw.picture import png, svg
from trellis.rules.position import Position, play_moves, unwrap
from trellis.rules.record import MAX_STEPS
from trellis.study.puzzle import Puzzle, read_puzzle
from trellis.web import records, rulebook
from trellis.web.coaching import EFFORTS, USUAL_EFFORT, Coach, comparison_view
from trellis.web.collection import Collection, Shelf, split_records
from trellis.web.editing import editor_view
from trellis.web.guard import Guard
from trellis.web.jobs import Jobs
from trellis.web.levels import LEVELS
from trellis.web.streaming import Searches, SearchResponse, failure
from trellis.web.view import position_view, refusal_view, words_view

MAX_REQUEST = 2 * document.MAX_BYTES  # A document grows when it is quoted.
MAX_UPLOAD = 32 * 2**20
MAX_LINES = 200  # To be put into words at once

_Fields = dict[str, Field]
_Handler = Callable[[Position, _Fields], object]


class Site:
    """One run of the board. `game` and `collection` are what the command line named, and `file` holds `game`."""

    def __init__(
        self, jobs: Jobs, game: Position | None = None, collection: Collection | None = None, file: str | None = None
    ) -> None:
        self.searches = Searches()
        self._jobs = jobs
        self._coach = Coach(jobs.time, jobs.memory)
        self._game = game and records.accepted(game)
        self._file = file
        self._catalogue = records.Catalogue(type(unwrap(game)[0]) if game else None)
        self._shelf = Shelf(self._catalogue, collection)
        self._launch = secrets.token_hex(8)

    def app(self, host: str) -> Starlette:
        routes = [
            Route("/api/launch", self._describe),
            Route("/api/open", self._open, methods=["POST"]),
            Route("/api/collections/{key}", self._list),
            Route("/api/collections/{key}/{number}", self._pick),
            Route("/api/thumbnail", self._thumbnail),
            self._route("guide", lambda position, _: rulebook.guide_view(unwrap(position)[0])),
            self._route("view", lambda position, _: position_view(position)),
            self._route("refusal", lambda position, fields: refusal_view(position, fields["cells"]), "cells"),
            self._route("words", _words, "lines"),
            self._route("steps", _typed_steps, "text"),
            self._route("edit", lambda position, fields: editor_view(position, fields["edits"]), "edits"),
            self._route("file", _file, "info", "variations", "recorded"),
            self._route("picture", _picture, "kind"),
            self._route("analyze", self._analyze, "time"),
            self._route("estimates", self._estimate, "steps"),
            self._route("reply", self._reply, "level"),
            self._route("review", self._review, "effort"),
            self._route("compare", _compare, "turns"),
            self._route("reasons", self._reasons, "turn", "best"),
            self._route("threat", lambda position, _: self._stream(self._coach.threat, position)),
            self._route("judge", self._judge, "turn", "effort"),
            self._route("attempt", self._attempt, "turn", "solution", "played", "info"),
            self._route("puzzle", self._puzzle, "seed"),
            Mount("/", StaticFiles(directory=Path(__file__).with_name("static"), html=True)),
        ]
        refusals = dict.fromkeys((PositionError, ClientDisconnect), _refuse)
        return Starlette(routes=routes, middleware=[Middleware(Guard, host=host)], exception_handlers=refusals)

    def _route(self, name: str, handler: _Handler, *keys: str) -> Route:
        """A request about a position: a JSON object with `start`, `moves` and these other keys."""

        def answer(body: bytes) -> Response:
            fields = Field(document.parse(document.decode(body))).entries(("start", "moves", *keys))
            result = handler(self._catalogue.position(fields["start"], fields["moves"]), fields)
            return result if isinstance(result, Response) else _json(result)

        async def endpoint(request: Request) -> Response:
            return await run_in_threadpool(answer, await _body(request, MAX_REQUEST))

        return Route(f"/api/{name}", endpoint, methods=["POST"])

    def _describe(self, request: Request) -> Response:
        return _json(
            {
                "launch": self._launch,
                "games": list(self._catalogue.summaries()),
                "levels": [level.name for level in LEVELS],
                "efforts": EFFORTS,
                "effort": USUAL_EFFORT,
                "game": self._game and records.to_page(self._game),
                "file": self._file,
                "collection": self._shelf.named,
            }
        )

    async def _open(self, request: Request) -> Response:
        """The body is a file's bytes. Its name is only for messages."""
        name = request.query_params.get("name", "the file")[:200]
        with document.located(name) if name else nullcontext():
            return _json(await run_in_threadpool(self._read, name, await _body(request, MAX_UPLOAD)))

    def _read(self, name: str, data: bytes) -> dict[str, Any]:
        text = document.decode(data)
        if lines := split_records(text):
            return {"collection": self._shelf.add(name, lines)}
        if len(data) > document.MAX_BYTES:
            raise PositionError(document.TOO_LARGE)
        return {"game": records.to_page(self._catalogue.load(document.parse(text)))}

    def _list(self, request: Request) -> Response:
        return _json(self._shelf.page(request.path_params["key"], Field(request.query_params.get("page"), "page")))

    def _pick(self, request: Request) -> Response:
        number = Field(request.path_params["number"], "number")
        return _json(records.to_page(self._shelf.game(request.path_params["key"], number)))

    def _thumbnail(self, request: Request) -> Response:
        rules = unwrap(self._catalogue.load({"game": request.query_params.get("game")}))[0]
        return Response(rulebook.thumbnail(rules), media_type="image/svg+xml")

    def _stream(self, job: Callable[..., None], *arguments: object) -> Response:
        return SearchResponse(self.searches, partial(job, *arguments))

    def _analyze(self, position: Position, fields: _Fields) -> Response:
        time = fields["time"].number(0.01, 10**9, default=self._jobs.time)
        return self._stream(self._jobs.analyze, position, time)

    def _estimate(self, position: Position, fields: _Fields) -> Response:
        steps = [step.integer(0, len(position.history)) for step in fields["steps"].items(MAX_STEPS + 1)]
        return self._stream(self._jobs.estimate, position, steps)

    def _review(self, position: Position, fields: _Fields) -> Response:
        return self._stream(self._coach.review, position, _effort(fields))

    def _reasons(self, position: Position, fields: _Fields) -> Response:
        return self._stream(self._coach.reasons, position, *(_steps(position, fields[key]) for key in ("turn", "best")))

    def _judge(self, position: Position, fields: _Fields) -> Response:
        return self._stream(self._coach.judge, position, _steps(position, fields["turn"]), _effort(fields))

    def _attempt(self, position: Position, fields: _Fields) -> Response:
        """With `info` it is a puzzle's, and else one at a mistake from a review."""
        turn, solution, played = (_steps(position, fields[key]) for key in ("turn", "solution", "played"))
        info = None if fields["info"].missing else document.parse(fields["info"].text())
        puzzle = read_puzzle(self._catalogue.load(position.to_dict() | {"info": info}))
        return self._stream(
            self._coach.attempt, puzzle or Puzzle(position, solution, solution, "", played=played), turn
        )

    def _puzzle(self, position: Position, fields: _Fields) -> Response:
        return self._stream(self._coach.puzzle, position, fields["seed"].integer(0, 2**32, default=0))

    def _reply(self, position: Position, fields: _Fields) -> Response:
        level = LEVELS[fields["level"].integer(1, len(LEVELS)) - 1]
        return self._stream(self._jobs.reply, position, level)


def _steps(position: Position, written: Field) -> tuple[str, ...]:
    return play_moves(position, written).history[len(position.history) :]


def _effort(fields: _Fields) -> str:
    return fields["effort"].choice(dict(EFFORTS), USUAL_EFFORT)


def _typed_steps(position: Position, fields: _Fields) -> object:
    return records.steps_from(position, _steps(position, Field(fields["text"].text())))


def _words(origin: Position, fields: _Fields) -> object:
    words = []
    for line in fields["lines"].items(MAX_LINES):
        parts = line.entries(("moves", "skip"))
        tokens = [token.text() for token in parts["moves"].items(MAX_STEPS)]
        words.append(words_view(origin, tokens, parts["skip"].integer(0, len(tokens))))
    return words


def _compare(position: Position, fields: _Fields) -> object:
    return comparison_view(position, [_steps(position, turn) for turn in fields["turns"].items(2)])


def _file(position: Position, fields: _Fields) -> Response:
    return Response(
        records.to_file(position, fields["info"], fields["variations"], fields["recorded"]),
        media_type="application/json",
    )


def _picture(position: Position, fields: _Fields) -> Response:
    if fields["kind"].choice(("png", "svg")) == "png":
        return Response(png(svg(position)), media_type="image/png")
    return Response(svg(position), media_type="image/svg+xml")


async def _body(request: Request, limit: int) -> bytes:
    body = bytearray()
    async for chunk in request.stream():
        body += chunk
        if len(body) > limit:
            raise PositionError(f"larger than the limit of {limit // 2**20} MB")
    return bytes(body)


def _json(data: object, status: int = 200) -> Response:
    """In ASCII, since a user's text may hold half a surrogate pair."""
    return Response(json.dumps(data, separators=(",", ":")), status, media_type="application/json")


def _refuse(request: Request, error: Exception) -> Response:
    return _json(failure(error) if isinstance(error, PositionError) else {}, 400)
