"""Serves Trellis's search over the Universal Game Interface."""

import json
import math
import random
import threading
from collections.abc import Callable, Iterable
from typing import Any

from trellis.agents.agent import Limits
from trellis.agents.search import warm_up
from trellis.base import document
from trellis.base.errors import PositionError, printable, quote, unknown
from trellis.base.fields import Field
from trellis.base.numerics import ELO_PER_LOGIT, logit_of
from trellis.base.spec import LIMITS, MAX_DEPTH, MAX_SECONDS
from trellis.base.version import __version__
from trellis.rules.contract import CHANCE, FIRST, NOBODY, Rules
from trellis.rules.position import Position, from_document, play_moves, unwrap
from trellis.rules.record import MAX_STEPS, read_step
from trellis.rules.traits import require
from trellis.search.analysis import Analysis
from trellis.search.engine import Engine

_SPINS = {"Threads": (0, 256), "Hash": (0, 2**20), "Seed": (0, 2**31 - 1)}  # 0 threads or MB: as in the engine's spec
_GO = ("movetime", "nodes", "depth", "p1time", "p2time", "p1inc", "p2inc")
_SUREST = 1e-4  # How near to 0 or 1 a value is taken to be, since centipoints are its logit
_TABLE_SECONDS = 8.0  # The longest that `isready` spends on building an exact table. Our own runner waits for 10.
_RESULTS = {None: "none", 0.0: "p2win", 0.5: "draw", 1.0: "p1win"}  # By the first player's score


class UgiServer:
    """Commands are read in the caller's thread, and a search runs in another."""

    def __init__(self, start: Position, engine: str, write: Callable[[str], object]) -> None:
        self._start, self._write = _duel(start), write
        self._position: Position | None = start  # None after a bad one, so that the one before is not searched instead
        self._ruling: float | None = None  # The first player's score in a game that a bad position has ended
        self._rules, _ = unwrap(start)  # Of the last good position, and so most likely of the next
        self._ready_for: tuple[Engine, Rules] | None = None
        self._known: tuple[str, list[str], Position] | None = None  # The last position's origin and moves
        self._options: dict[str, Any] = {"Game": start.game, "Engine": engine, **dict.fromkeys(_SPINS, 0)}
        self._engine = _make_engine(self._options)
        self._dice = random.Random()  # A runner may start several servers, and they should not all draw alike.
        self._search: threading.Thread | None = None
        self._thinking = self._endless = False
        self._deaf: OSError | None = None  # Why the runner can no longer be answered
        self._stop, self._output = threading.Event(), threading.Lock()

    def serve(self, lines: Iterable[str]) -> None:
        handlers = {
            "ugi": self._identify,
            "setoption": self._set_option,
            "uginewgame": self._new_game,
            "position": self._set_position,
            "go": self._go,
            "query": self._query,
        }
        try:
            for line in lines:
                command, rest = _first_word(line.lstrip("\ufeff"))
                if command == "quit" or self._deaf:
                    break
                if command == "isready":
                    if not self._thinking:
                        self._attempt(self._get_ready, rest)
                    self._say("readyok")
                elif command == "stop":
                    self._finish_search(early=True)
                elif command in handlers:
                    if command not in ("ugi", "query"):
                        self._finish_search(early=self._endless)
                    self._attempt(handlers[command], rest)
                elif command:
                    self._complain(unknown("command", command, [*handlers, "isready", "stop", "quit"]))
            else:
                self._finish_search(early=self._endless)
        finally:
            self._finish_search(early=True)
        if self._deaf:
            raise self._deaf

    def _identify(self, _: str) -> None:
        self._say(f"id name Trellis {__version__}")
        self._say("id author the Trellis developers")
        for name, value in self._options.items():
            kind = "spin default {} min {} max {}" if name in _SPINS else "string default {}"
            self._say(f"option name {name} type " + kind.format(printable(str(value)), *_SPINS.get(name, ())))
        self._say("ugiok")

    def _set_option(self, text: str) -> None:
        keyword, rest = _first_word(text)
        name, rest = _first_word(rest)
        separator, value = _first_word(rest)
        if (keyword, separator) != ("name", "value"):
            raise PositionError("expected setoption name NAME value VALUE")
        name = Field(name).choice(self._options, kind="option")
        setting = Field(value, name).integer(*_SPINS[name]) if name in _SPINS else value
        options: dict[str, Any] = self._options | {name: setting}
        if name == "Game" and value != self._start.game:
            self._start = self._position = _duel(from_document({"game": value}))
            self._known, (self._rules, _) = None, unwrap(self._start)
        elif name == "Seed":
            self._engine.reset(options["Seed"])
            self._dice.seed(options["Seed"])
        elif name != "Game":
            self._engine = _make_engine(options)
        self._options = options

    def _new_game(self, _: str) -> None:
        """The dice go on, so that each game has other draws."""
        self._position = self._start
        self._engine.reset(self._options["Seed"])

    def _get_ready(self, _: str) -> None:
        if self._ready_for != (self._engine, self._rules):
            self._ready_for = self._engine, self._rules  # A failure is told once here, and then at each `go`.
            warm_up(self._engine, self._rules, _TABLE_SECONDS)
            self._engine.reset(self._options["Seed"])

    def _set_position(self, text: str) -> None:
        self._position = self._ruling = None
        kind, rest = _first_word(text)
        if kind not in ("startpos", "fen"):
            raise PositionError("expected position startpos or position fen")
        origin = rest[: _json_length(rest)] if kind == "fen" else ""
        keyword, *moves = rest[len(origin) :].split() or ["moves"]
        if keyword != "moves":
            raise PositionError(f"expected moves, not {quote(keyword)}")
        # Runners send the whole game again and again, so only the new moves are played.
        if self._known and self._known[0] == origin and moves[: len(self._known[1])] == self._known[1]:
            _, played, position = self._known
        else:
            played, position = [], _duel(from_document(document.parse(origin))) if origin else self._start
        try:
            with document.located(f"after {len(played)} moves" if played else "position"):
                self._position = play_moves(position, Field(moves[len(played) :], "moves"))
        except PositionError:
            self._ruling = _ruling(position, moves[len(played) :])
            raise
        self._known, (self._rules, _) = (origin, moves, self._position), unwrap(position)

    def _query(self, text: str) -> None:
        """A game whose position is bad is over: a runner that knows no rules has no other way to end it."""
        answers = {"p1turn": "false", "gameover": "true", "result": _RESULTS[self._ruling]}
        if self._position:
            rules, state = unwrap(self._position)
            score = rules.core.result_of(state)
            answers["p1turn"] = str(rules.core.owner_of(state) == FIRST).lower()
            answers["gameover"] = str(score is not None).lower()
            answers["result"] = _RESULTS[score]
        self._say(f"response {answers.get(text, 'none')}")
        Field(text).choice(answers, kind="query")

    def _go(self, text: str) -> None:
        """Always leads to one `bestmove`, since the runner waits for it."""
        try:
            if not (position := self._position):
                raise PositionError("there is no position to search")
            rules, state = unwrap(position)
            if (turn := rules.core.turn_of(state)) == NOBODY:
                raise PositionError("the game is over")
            limits = _read_go(text.split())
        except PositionError as error:
            self._complain(str(error))
            self._say("bestmove none")
            return
        if turn == CHANCE:
            odds = position.chances()
            # The steps are mixed in, or two servers with one seed would give both players the same luck.
            dice = random.Random(f"{self._dice.random()} {position.history}")
            self._say(f"bestmove {dice.choices(list(odds), list(odds.values()))[0]}")
            return
        self._stop.clear()
        self._thinking, self._endless = True, limits.time == math.inf
        self._search = threading.Thread(target=self._think, args=(position, limits, turn))
        self._search.start()

    def _think(self, position: Position, limits: Limits, player: int) -> None:
        best = None
        try:
            analysis = self._engine.analyze(
                position, time=limits.budget(player), nodes=limits.nodes, depth=limits.depth, top=1, stop=self._stop,
                progress=self._inform, hurry=True,
            )  # fmt: skip
            self._inform(analysis)
            best = analysis.best
            if self._endless:  # A proof ends the search, but the runner expects no move before its `stop`.
                self._stop.wait()
        except PositionError as error:
            self._complain(str(error))
        finally:
            self._thinking = False
            self._say(f"bestmove {best or 'none'}")

    def _finish_search(self, early: bool) -> None:
        if self._search:
            if early:
                self._stop.set()
            self._search.join()
            self._search = None

    def _inform(self, analysis: Analysis) -> None:
        value = min(max(analysis.value, _SUREST), 1 - _SUREST)
        score = f"cp {round(ELO_PER_LOGIT * logit_of(value))}"
        if analysis.ends_in is not None:
            score = f"mate {analysis.ends_in if value > 0.5 else -analysis.ends_in}"
        speed = round(analysis.nodes / max(analysis.seconds, 1e-6))
        effort = f"depth {analysis.depth} nodes {analysis.nodes} time {round(1000 * analysis.seconds)} nps {speed}"
        line = ["pv", *analysis.moves[0].line] if analysis.moves else []
        self._say(" ".join(["info", effort, "score", score, *line]))

    def _attempt(self, handler: Callable[[str], None], text: str) -> None:
        try:
            handler(text)
        except PositionError as error:
            self._complain(str(error))

    def _complain(self, cause: str) -> None:
        self._say(f"info string error: {printable(cause)}")

    def _say(self, line: str) -> None:
        with self._output:
            try:
                self._write(line)
            except OSError as error:  # The search's thread has no caller to tell.
                self._deaf = error
                self._stop.set()


def _make_engine(options: dict[str, Any]) -> Engine:
    threads, memory = options["Threads"] or None, options["Hash"] or None
    return Engine(options["Engine"], threads=threads, memory=memory, seed=options["Seed"])


def _duel(position: Position) -> Position:
    require(unwrap(position)[0], "UGI")
    return position


def _ruling(position: Position, tokens: list[str]) -> float:
    """The first player's score after steps that cannot all be played: whoever made the first illegal one loses."""
    rules, state = unwrap(position)
    for token in tokens[: MAX_STEPS - len(position.history)]:
        if (score := rules.core.result_of(state)) is not None:
            return score
        try:
            _, move = read_step(rules, state, token[:200])
        except PositionError:
            return float(rules.core.owner_of(state) != FIRST)
        state = state if move is None else rules.core.after(state, move)
    return 0.5  # The game is too long to hold.


def _first_word(text: str) -> tuple[str, str]:
    first, rest, *_ = [*text.split(None, 1), "", ""]
    return first, rest.strip()


def _json_length(text: str) -> int:
    try:
        return json.JSONDecoder().raw_decode(text)[1]
    except (ValueError, RecursionError):
        raise PositionError('fen: expected a position document, such as {"game":"cups"}') from None


def _read_go(words: list[str]) -> Limits:
    if "infinite" in words:
        return Limits(time=math.inf)
    if len(words) % 2:
        raise PositionError(f"go: expected a name and a number, or infinite, not {quote(' '.join(words))}")
    fields = Field(dict(zip(words[::2], words[1::2], strict=True)), "go").entries(_GO, kind="limit")

    def seconds(key: str) -> float:
        return max(fields[key].number(-1000 * MAX_SECONDS, 1000 * MAX_SECONDS, default=0) / 1000, 0.0)

    timed = not (fields["p1time"].missing and fields["p2time"].missing)
    return Limits(
        None if fields["movetime"].missing else max(seconds("movetime"), 1e-4),
        LIMITS["nodes"].read(fields["nodes"]),
        None if fields["depth"].missing else max(fields["depth"].integer(0, MAX_DEPTH), 1),
        (seconds("p1time"), seconds("p2time")) if timed else None,
        (seconds("p1inc"), seconds("p2inc")),
    )
