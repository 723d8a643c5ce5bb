"""Serves Trellis's search over version 2 of the Go Text Protocol."""

import inspect
import math
import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from time import monotonic

from trellis.agents.gtp_board import GtpBoard
from trellis.agents.gtp_clock import GtpClock
from trellis.agents.notation import PASS
from trellis.agents.search import warm_up
from trellis.base.errors import PositionError, printable
from trellis.base.spec import MAX_SECONDS
from trellis.base.version import __version__
from trellis.rules.position import Position, unwrap
from trellis.search.engine import Engine

_IGNORED = re.compile(r"#.*|[\x00-\x08\x0a-\x1f\x7f\ufeff]")
_VERTEX = re.compile(r"[a-z][0-9]{1,2}|pass")
_SYNTAX_ERROR = "syntax error"
_HANDICAP_NODES = 1000  # For each stone beyond the fixed points
_TABLE_SECONDS = 8.0


class GtpServer:
    """Each command is a method that takes its arguments, and returns its response or raises PositionError."""

    def __init__(self, start: Position, engine: str, seed: int, write: Callable[[str], object]) -> None:
        self._board, self._write = GtpBoard(start), write
        self._engine, self._seed = Engine(engine, seed=seed), seed
        self._clocks = [GtpClock(), GtpClock()]
        self._commands: dict[str, Callable[..., str | None]] = {
            "protocol_version": lambda: "2",
            "name": lambda: "Trellis",
            "version": lambda: __version__,
            "known_command": lambda name: str(name in self._commands).lower(),
            "list_commands": lambda: "\n".join(self._commands),
            "quit": lambda: None,
            "list_games": lambda: self._board.notation.name,
            "set_game": self._set_game,
            "boardsize": self._boardsize,
            "clear_board": self._clear_board,
            "komi": self._komi,
            "play": self._play,
            "genmove": self._genmove,
            "reg_genmove": lambda color: _written([self._choose(self._player(color))]),
            "undo": self._undo,
            "time_settings": self._time_settings,
            "time_left": self._time_left,
            "showboard": lambda: "\n" + "\n".join(filter(str.strip, str(self._board.position).split("\n"))),
            "final_score": self._final_score,
            "final_status_list": self._final_status_list,
        }
        if self._board.notation.starts_empty:
            self._commands["fixed_handicap"] = self._fixed_handicap
            self._commands["place_free_handicap"] = self._place_free_handicap
            self._commands["set_free_handicap"] = self._set_free_handicap
        self._get_ready()

    def serve(self, lines: Iterable[str]) -> None:
        for line in lines:
            if not (words := _IGNORED.sub("", line).split()):
                continue
            number = words.pop(0) if words[0].isascii() and words[0].isdecimal() else ""
            name, *arguments = words or [""]
            try:
                response = f"={number} {self._run(name, arguments) or ''}"
            except PositionError as error:
                response = f"?{number} {printable(' '.join(str(error).split()))}"
            self._write(f"{response}\n")
            if words == ["quit"]:
                return

    def _run(self, name: str, arguments: list[str]) -> str | None:
        if not (command := self._commands.get(name)):
            raise PositionError("unknown command")
        with _failing_as(_SYNTAX_ERROR, TypeError):
            inspect.signature(command).bind(*arguments)
        return command(*arguments)

    # ---- Setting up

    def _set_game(self, name: str) -> None:
        if name.lower() != self._board.notation.name.lower():
            raise PositionError("unsupported game")

    def _boardsize(self, width: str, height: str | None = None) -> None:
        """Boards for Hex send both."""
        size = _integer(width)
        if _integer(height or width) != size:
            raise PositionError("unacceptable size")
        with _failing_as("unacceptable size"):
            self._board.resize(size)

    def _clear_board(self) -> None:
        self._board.clear()
        for clock in self._clocks:
            clock.restart()
        with suppress(PositionError):  # Such as weights for another size. `genmove` will say so.
            self._get_ready()

    def _get_ready(self) -> None:
        warm_up(self._engine, self._board.notation.rules, _TABLE_SECONDS)
        self._engine.reset(self._seed)

    def _komi(self, komi: str) -> None:
        self._board.set_komi(_number(komi))

    def _fixed_handicap(self, stones: str) -> str:
        count = self._handicap_count(stones)
        if len(vertices := self._board.fixed_handicap(count)) != count:
            raise PositionError("invalid number of stones")
        self._board.set_handicap(vertices)
        return _written(vertices)

    def _place_free_handicap(self, stones: str) -> str:
        """The fixed points, and then what a short search chooses, until that would rather pass."""
        board, count, black = self._board, self._handicap_count(stones), self._player("b")
        board.set_handicap(vertices := board.fixed_handicap(count))
        while len(vertices) < count:
            vertex = self._search(board.turn_of(black), nodes=_HANDICAP_NODES)
            try:
                board.set_handicap([*vertices, vertex])
            except PositionError:
                break
            vertices.append(vertex)
        return _written(vertices)

    def _set_free_handicap(self, *words: str) -> None:
        vertices = list(map(_vertex, words))
        self._require_empty()
        with _failing_as("bad vertex list"):
            if not 2 <= len(vertices) < self._board.notation.size**2:
                raise PositionError("too few or too many")
            self._board.set_handicap(vertices)

    def _handicap_count(self, stones: str) -> int:
        count = _integer(stones)
        self._require_empty()
        if not 2 <= count < self._board.notation.size**2:
            raise PositionError("invalid number of stones")
        return count

    def _require_empty(self) -> None:
        if self._board.stones:
            raise PositionError("board not empty")

    # ---- Playing

    def _play(self, color: str, vertex: str) -> None:
        move = self._player(color), _vertex(vertex)
        with _failing_as("illegal move"):
            self._board.play(*move)

    def _genmove(self, color: str) -> str:
        player, began = self._player(color), monotonic()
        if (vertex := self._choose(player)) != "resign":
            self._board.play(player, vertex)
        self._clocks[player].spend(monotonic() - began)
        return _written([vertex])

    def _choose(self, player: int) -> str:
        """In a finished game it passes or, if it has lost one that has no passes, resigns."""
        position = self._board.position
        if position.result is not None:
            lost = position.result == position.players[1 - player]
            return "resign" if lost and "pass" not in self._board.notation.chart.verbs else PASS
        if (position := self._board.turn_of(player)).to_move != position.players[player]:
            raise PositionError(f"{position.players[player]} has no move")
        return self._search(position, time=None if self._engine.limited else self._clocks[player].budget())

    def _search(self, position: Position, time: float | None = None, nodes: int | None = None) -> str:
        rules, state = unwrap(position)
        best = self._engine.analyze(position, time=time, nodes=nodes, top=1, hurry=True).best
        return self._board.notation.word(state, rules.legal(state)[str(best)])

    def _undo(self) -> None:
        with _failing_as("cannot undo"):
            self._board.undo()

    def _time_settings(self, main: str, period: str, stones: str) -> None:
        self._clocks = [GtpClock(_seconds(main), _seconds(period), _integer(stones)) for _ in self._clocks]

    def _time_left(self, color: str, seconds: str, stones: str = "0") -> None:
        """Boards for Hex send no stones."""
        self._clocks[self._player(color)].set(_seconds(seconds), _integer(stones))

    def _final_score(self) -> str:
        if (score := self._board.score()) is None:
            raise PositionError("cannot score")
        return score

    def _final_status_list(self, status: str) -> str:
        """The board is counted as it stands, so every stone is alive."""
        if status not in ("alive", "dead", "seki"):
            raise PositionError(_SYNTAX_ERROR)
        return _written(self._board.stones) if status == "alive" else ""

    def _player(self, color: str) -> int:
        if color.lower() not in ("b", "black", "w", "white"):
            raise PositionError(_SYNTAX_ERROR)
        return self._board.notation.colors.index(color[0].lower())


@contextmanager
def _failing_as(message: str, kind: type[Exception] = PositionError) -> Iterator[None]:
    """Controllers know failures by the protocol's exact words."""
    try:
        yield
    except kind:
        raise PositionError(message) from None


def _vertex(word: str) -> str:
    if not _VERTEX.fullmatch(word.lower()):
        raise PositionError(_SYNTAX_ERROR)
    return word.lower()


def _written(vertices: Iterable[str]) -> str:
    return " ".join(vertex if vertex.isalpha() else vertex.upper() for vertex in vertices)


def _integer(word: str) -> int:
    if not re.fullmatch(r"[0-9]{1,10}", word):
        raise PositionError(_SYNTAX_ERROR)
    return int(word)


def _number(word: str) -> float:
    with suppress(ValueError):
        if math.isfinite(number := float(word)):
            return number
    raise PositionError(_SYNTAX_ERROR)


def _seconds(word: str) -> float:
    return min(max(_number(word), 0), MAX_SECONDS)
