"""Runs a game's rules as the Python that they are: for a debugger, for `trellis check`, and where nothing compiles.

It does what table.h does, on the same states and with the same numbers for moves.
"""

from collections.abc import Iterator
from contextlib import AbstractContextManager
from typing import Any

from trellis.cext.game import Game
from trellis.kit import faults, hooks
from trellis.kit.board import Board, Refused
from trellis.kit.compiler.sources import Sources
from trellis.kit.game import BoardGame
from trellis.kit.layout import Layout
from trellis.kit.moves import Move, Offer
from trellis.kit.numbering import MAX_MOVES, Numbering
from trellis.kit.outline import Outline
from trellis.kit.patience import STEP_EVENTS
from trellis.rules.repetition import numbered

_LARGEST_LOGIT = 1e6


class Interpreter:
    def __init__(self, game: BoardGame[Any], layout: Layout, outline: Outline) -> None:
        self.game, self.layout, self.outline = game, layout, outline
        self.numbering = Numbering(layout.grid, outline.families)
        self.plane_count = len(hooks.plane_names(layout)) + outline.piece_planes
        self._latest = b"", dict[int, int]()
        self.words = (self.layout.grid.bit_count + 63) // 64

    def core(self) -> Game:
        from trellis.cext.kit.interpreted import Interpreted

        layout, rule, count = self.layout, self.game.repetition, max(self.numbering.count, 1)
        sizes = {
            "player_count": len(layout.players),
            "for_points": bool(self.game.for_points),
            "action_count": count,
            "max_moves": min(count, MAX_MOVES),
            "term_count": len(self.game.terms),
            "feature_words": self.plane_count * self.words + hooks.level_count(layout),
            "stages": len(layout.players) * (1 + layout.has_chance),
            "kinds": len(self.numbering.kinds),
            "cells": len(self.numbering.cells),
            "repetition": numbered(rule)[0],
            "repetition_count": numbered(rule)[1],
        }
        offsets = tuple(layout.fields[name].offset for name in ("_mover", "_chance", "_winners", "_passes"))
        return Interpreted(self, sizes, offsets, layout.repetition_mask(rule), bool(rule and rule.positional))

    def running(self, method: str, events: int = STEP_EVENTS) -> AbstractContextManager[None]:
        return faults.running(Sources(self.game._sources), faults.place_of(self.game, method), events)

    def skip_blocked_turns(self, board: Board) -> None:
        """Pass the turn on, as `blocked` says, until someone can move or the game is over."""
        for _ in range(hooks.MOST_SKIPS + 1 if self.game.overrides("blocked") else 0):
            if board._winners or board._chance or self.can_move(board):
                return
            with self.running("blocked"):
                hooks.skip_turn(self.game, board)
        if self.game.overrides("blocked"):
            raise faults.breach(self.game, faults.STUCK)

    def ended(self, state: bytes) -> Board:
        """The board of a game that is over, by its own rules or by repetition."""
        board = self.layout.unpack(state)
        if not board._winners and self.game.overrides("repeated"):
            with self.running("repeated"):
                hooks.end_by_repetition(self.game, board)
        return board

    def can_move(self, board: Board) -> bool:
        return next(self._legal(board), None) is not None

    def offered(self, board: Board) -> dict[int, int]:
        """The weight of each offered move, by its number. The latest is kept: `play` asks what `moves` will."""
        state, latest = self.layout.pack(board), self._latest
        if state != latest[0]:
            self._latest = latest = state, self._gather(board)
        return latest[1]

    def _gather(self, board: Board) -> dict[int, int]:
        offer, weights = Offer(board), dict[int, int]()
        with self.running(method := "chances" if board._chance else "moves"):
            getattr(self.game, method)(board, offer)
            for (family, origin), bits in offer.targets.items():
                if family not in self.numbering.starts:
                    raise ValueError(
                        "the rules offer other moves than when they were compiled; they must depend on the board alone"
                    )
                if family.verb == "dice":
                    weights.update(enumerate(family.rolls.values(), self.numbering.starts[family]))
                else:
                    weights |= dict.fromkeys(self.numbering.numbers(family, origin, bits), offer.weights[family])
        if len(weights) > MAX_MOVES:
            raise faults.breach(self.game, faults.TOO_MANY_MOVES)
        return weights

    def refusal(self, board: Board, number: int) -> str | None:
        """Why the rules refuse an offered move, if they do."""
        with self.running("after"):
            try:
                self._step(board.copy(), self.numbering.move(number))
            except Refused as refused:
                return str(refused)
        return None

    def _legal(self, board: Board) -> Iterator[int]:
        is_sure = board._chance or not self.outline.may_refuse
        return (number for number in self.offered(board) if is_sure or self.refusal(board, number) is None)

    def _step(self, board: Board, move: Move) -> None:
        hooks.take_step(self.game, board, move, board._chance, self.numbering.can_pass)

    # ---- What `Interpreted` asks

    def moves(self, state: bytes) -> list[int]:
        board = self.layout.unpack(state)
        if legal := list(self._legal(board)):
            return legal
        raise faults.breach(self.game, faults.NO_OUTCOMES if board._chance else faults.NO_MOVES)

    def play(self, state: bytes, number: int) -> bytes:
        board = self.layout.unpack(state)
        with self.running("after"):
            self._step(board, self.numbering.move(number))
        self.skip_blocked_turns(board)
        return self.layout.pack(board)

    def returns(self, state: bytes) -> list[float]:
        board, layout = self.ended(state), self.layout
        if self.game.for_points:
            points = [0.0] * len(layout.players)
            with self.running("scores"):
                hooks.write_points(self.game, board, points)
            return points
        sharing = [side for side in layout.sides if side & board._winners or not board._winners]
        return [(side in sharing) / (len(sharing) * side.bit_count()) for side in layout.side_of]

    def odds(self, state: bytes) -> dict[int, float]:
        weights = self.offered(self.layout.unpack(state))
        total = sum(weights.values())
        return {number: weight / total for number, weight in weights.items()}

    def parts(self, state: bytes, number: int) -> tuple[int, int, int]:
        move = self.numbering.move(number)
        return self.numbering.kinds.index(move.kind), move.origin.index, move.to.index

    def priors(self, state: bytes, numbers: list[int]) -> list[float]:
        return [_bounded(answer) for answer in self._hints("prior", state, numbers)]

    def forcing(self, state: bytes) -> list[int]:
        if not self.game.overrides("forcing"):
            return self._captures(self.layout.unpack(state))
        numbers = self.moves(state)
        return [number for number, is_so in zip(numbers, self._hints("forcing", state, numbers), strict=True) if is_so]

    def irreversible(self, state: bytes, number: int) -> bool:
        return bool(self._hints("irreversible", state, [number])[0])

    def terms(self, state: bytes) -> list[float]:
        logits = [0.0] * len(self.game.terms)
        with self.running("evaluate"):
            hooks.write_terms(self.game, self.layout.unpack(state), logits)
        return list(map(_bounded, logits))

    def features(self, state: bytes) -> bytes:
        planes, levels = [self.layout.grid.none] * self.plane_count, [0] * hooks.level_count(self.layout)
        with self.running("planes"):
            hooks.write_features(self.game, self.layout.unpack(state), planes, levels)
        words = [plane.bits.to_bytes(8 * self.words, "little") for plane in planes]
        return b"".join([*words, *((1 << level).to_bytes(8, "little") for level in levels)])

    def _captures(self, board: Board) -> list[int]:
        """The legal moves that land on another's piece, or step over one, and leave the others fewer."""
        found = []
        for number in (
            self.offered(board) if any(family.verb in ("step", "move") for family in self.numbering.families) else ()
        ):
            move, trial = self.numbering.move(number), board.copy()
            way = move._family.way
            is_leap = way is not None and way.offset % 2 == 0 and board.theirs.bits >> move.to.bit - way.offset // 2 & 1
            if move.origin and (move.to in board.theirs or is_leap) and self.refusal(board, number) is None:
                with self.running("after"):
                    self._step(trial, move)
                left = sum(len(trial.of(other)) for other in range(len(self.layout.players)) if other != board.mover)
                found += [number] * (left < len(board.theirs))
        return found

    def _hints(self, method: str, state: bytes, numbers: list[int]) -> list[float]:
        board, hint = self.layout.unpack(state), getattr(self.game, method)
        with self.running(method):
            return [0 if board._chance else hint(board, self.numbering.move(number)) for number in numbers]


def _bounded(logit: float) -> float:
    return max(-_LARGEST_LOGIT, min(_LARGEST_LOGIT, logit)) if logit == logit else 0
