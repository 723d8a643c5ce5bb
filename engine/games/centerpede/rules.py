"""Centerpede's names and tokens, and the way between its compiled state and a `Board`."""

import re
from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING, Any, ClassVar

from trellis.base.fields import Field
from trellis.cext.games.centerpede import core as compiled
from trellis.games.centerpede.board import PLAYERS, START, Board, Colony
from trellis.games.centerpede.cells import BITS, NAMES
from trellis.games.centerpede.diagram import draw
from trellis.games.centerpede.illegal import Legality
from trellis.games.centerpede.setups import read_board, write_board
from trellis.rules.contract import Pattern, Rules

if TYPE_CHECKING:
    from trellis.rules.editor import Editor
    from trellis.rules.guide import Guide
    from trellis.rules.narrator import Narrator
    from trellis.rules.planes import Planes
    from trellis.rules.scene import Scene

_BARE_MOVE = re.compile(r"([a-o]\d\d?)([a-o]\d\d?)", re.ASCII)


class Centerpede(Rules):
    name = "centerpede"
    summary = "Corey L. Clark's game of growing chains and racing Queens, on 169 hexes, with two actions a turn"
    players = PLAYERS
    has_chance = False
    terms: ClassVar[Mapping[str, str]] = {
        "queen race": "each Queen's distance to the enemy home round obstacles, its defenders, and whose turn it is",
        "mobility": "the moves that each side has now, and the room that its pieces have left to advance",
        "trapped pieces": "pieces with one move or none, and the safety of each Queen",
        "material": "workers, centerpedes and their stones on the board",
        "reserve": "stones in hand to grow with",
    }
    patterns: ClassVar[Mapping[str, Pattern]] = {
        "worker posts": Pattern((*range(4), *range(25, 29)), "where the workers stand"),
        "centerpede posts": Pattern((*range(4, 16), *range(29, 41)), "where the centerpedes lie, and where they head"),
        "queens": Pattern((*range(16, 23), *range(41, 48)), "where each Queen stands, and the pieces near it"),
        "prospects": Pattern((23, 24, 48, 49), "how the race, the reserves and the room to move bear on each other"),
    }
    tuning: ClassVar[Mapping[str, str]] = {
        "auto": "alphabeta",
        "alphabeta": "reduction=0.9,prior_reduction=0.4,futility=0.3,width=1.2,history=2",
    }
    core: compiled.Centerpede

    def __init__(self, options: Mapping[str, Any]) -> None:
        super().__init__(options)
        self.core = compiled.Centerpede()
        self._start = self._pack(START)

    def start(self) -> bytes:
        return self._start

    def board(self, state: bytes) -> Board:
        colonies, black_to_move, two_actions = self.core.unpack(state)
        white, black = (
            Colony(_names(queen), tuple(map(_names, others)), _names(workers), reserve)
            for queen, others, workers, reserve in colonies
        )
        return Board(white, black, int(black_to_move), 1 + two_actions)

    def read_setup(self, setup: Field) -> bytes:
        return self._pack(read_board(setup))

    def write_setup(self, state: bytes) -> dict[str, Any] | None:
        return write_board(self.board(state))

    def token(self, state: bytes, move: int) -> str:
        kind, piece, target = self.core.describe(state, move)
        if kind == "remove":
            return f"x{NAMES[target]}"
        return f"{NAMES[piece]}{'+' if kind == 'grow' else '-'}{NAMES[target]}"

    def interpret(self, state: bytes, phrase: str) -> str | None:
        """A move may be written without its dash, as chess programs do."""
        bare = _BARE_MOVE.fullmatch(phrase)
        return f"{bare[1]}-{bare[2]}" if bare else None

    def why_illegal(self, state: bytes, token: str) -> str:
        return Legality(self.board(state)).objection(token) or super().why_illegal(state, token)

    def diagram(self, state: bytes) -> str:
        return draw(self.board(state))

    def scene(self, state: bytes) -> "Scene":
        from trellis.games.centerpede.scene import scene

        return scene(self.board(state), self.legal(state))

    def observation_planes(self) -> "Planes":
        from trellis.games.centerpede.planes import planes_of

        return planes_of(self.core)

    def guide(self) -> "Guide":
        from trellis.games.centerpede.guide import CenterpedeGuide

        return CenterpedeGuide(self, self.board)

    def editor(self, state: bytes) -> "Editor":
        from trellis.games.centerpede.editor import CenterpedeEditor

        return CenterpedeEditor(self.board(state))

    def narrator(self) -> "Narrator":
        from trellis.games.centerpede.words import CenterpedeNarrator

        return CenterpedeNarrator(self, self.board)

    def kind_of(self, state: bytes, move: int) -> str:
        kind, cell, _ = self.core.describe(state, move)
        if kind in ("grow", "remove"):
            return kind
        return f"{self.board(state).occupants()[NAMES[cell]].kind.lower()} move"

    def ending(self, state: bytes) -> str:
        board = self.board(state)
        if not (board.white.queen and board.black.queen):
            return "queen removed"
        return "queen reached the enemy home" if any(map(board.queen_has_arrived, (0, 1))) else "no legal action"

    def _pack(self, board: Board) -> bytes:
        colonies = [
            (_bits(queen), [_bits(chain) for chain in others], _bits(workers), reserve)
            for queen, others, workers, reserve in board.colonies
        ]
        return self.core.pack(colonies, board.side == 1, board.actions_left == 2)


def _names(bits: Iterable[int]) -> tuple[str, ...]:
    return tuple(NAMES[bit] for bit in bits)


def _bits(cells: Iterable[str]) -> list[int]:
    return [BITS[cell] for cell in cells]
