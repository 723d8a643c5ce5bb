"""Moves and positions as UCI and GTP write them, derived from a game's chart."""

import re
from abc import ABC, abstractmethod
from collections.abc import Iterator
from string import ascii_lowercase
from typing import NamedTuple, NoReturn

from trellis.agents.agent import Forfeit, LiveGame, Resigned
from trellis.base.errors import PositionError, quote
from trellis.rules.chart import Parts
from trellis.rules.contract import FIRST, Rules
from trellis.rules.position import origin_of, unwrap
from trellis.rules.traits import Trait, require

PASS = "pass"


class Step(NamedTuple):
    player: int
    word: str
    is_forced_pass: bool


class Notation(ABC):
    """Refuses a game that its protocol cannot express."""

    protocol: str

    def __init__(self, rules: Rules) -> None:
        require(rules, self.protocol, Trait.REPETITION)
        self.rules = rules
        self.chart = rules.chart() or self.refuse("which does not describe itself as players' pieces on a rectangle")

    @abstractmethod
    def write(self, parts: Parts) -> str:
        """A move, in lower case."""

    def refuse(self, cause: str) -> NoReturn:
        raise PositionError(f"{self.protocol} cannot take {self.rules.name}, {cause}")

    def refuse_setup(self, cause: str) -> NoReturn:
        raise PositionError(f"{self.protocol} cannot carry this setup of {self.rules.name}: {cause}")

    def word(self, state: bytes, move: int) -> str:
        return self.write(self.chart.parts(state, move))

    def legal(self, state: bytes) -> dict[str, int]:
        return {self.word(state, move): move for move in self.rules.core.moves_of(state)}

    def token(self, state: bytes, answer: str) -> str:
        """The game's token for the move that an engine has answered with."""
        if answer.lower() == "resign":
            raise Resigned
        if (move := self.legal(state).get(answer.lower())) is None:
            raise Forfeit(f"played an illegal move: {quote(answer)}")
        return self.rules.token(state, move)


class Transcript:
    """A game in a protocol's words. Each step is translated once."""

    def __init__(self, notation: Notation, game: LiveGame) -> None:
        self.game, self._notation = game, notation
        _, self.origin = unwrap(origin_of(game.start))
        self._state = self.origin
        self._steps: list[Step] = []

    def steps(self) -> list[Step]:
        """All since the origin, the opening's too."""
        self._steps += list(self._translate([*self.game.start.history, *self.game.tokens][len(self._steps) :]))
        return self._steps

    def _translate(self, tokens: list[str]) -> Iterator[Step]:
        rules = self.game.rules
        for token in tokens:
            state, legal = self._state, rules.legal(self._state)
            word = self._notation.word(state, legal[token])
            yield Step(rules.core.turn_of(state), word, word == PASS and len(legal) == 1)
            self._state = rules.core.after(state, legal[token])


class UciNotation(Notation):
    """Squares count from a1 at the bottom left, whatever the game calls them. The first player is white."""

    protocol = "UCI"

    def __init__(self, rules: Rules) -> None:
        super().__init__(rules)
        if self.chart.verbs != {"move"}:
            self.refuse("in which not every step moves a piece from one square to another")
        self._squares = {
            name: f"{file}{rank}"
            for rank, row in enumerate(reversed(self.chart.rows), start=1)
            for file, name in zip(ascii_lowercase, row, strict=False)
        }

    def write(self, parts: Parts) -> str:
        return self._squares[parts.origin] + self._squares[parts.to] + parts.promotion

    def fen(self, state: bytes) -> str:
        fields = self.chart.fields(state)
        clock = fields.pop(self.chart.dialect.halfmove_clock, 0)
        if fields:
            self.refuse_setup(f"a FEN has no place for {', '.join(fields)}")
        signs = {
            cell: letter.upper() if player == FIRST else letter
            for cell, (player, letter) in self.chart.pieces(state).items()
        }
        board = "/".join("".join(signs.get(cell, ".") for cell in row) for row in self.chart.rows)
        board = re.sub(r"\.+", lambda gap: str(len(gap[0])), board)
        return f"{board} {'wb'[self.rules.core.turn_of(state)]} - - {clock} 1"


class GtpNotation(Notation):
    """A vertex is a cell's name. Black is the player of that name, or else the first."""

    protocol = "GTP"

    def __init__(self, rules: Rules) -> None:
        super().__init__(rules)
        chart = self.chart
        if not chart.verbs <= {"place", "pass"} or len(chart.letters) > 1:
            self.refuse("in which not every step is a pass or places the one kind of stone")
        if len(chart.rows) != len(chart.rows[0]):
            self.refuse("whose board is not as wide as it is high")
        self.size = len(chart.rows)
        self.name = chart.dialect.name or rules.name.capitalize()
        self.colors = "wb" if rules.players == ("white", "black") else "bw"  # By player
        self.starts_empty = not chart.pieces(rules.start())

    def write(self, parts: Parts) -> str:
        return parts.to or PASS

    def stones(self, state: bytes) -> list[tuple[int, str]]:
        """The players and vertices of the moves that build a setup, with no regard to turns."""
        start = self.rules.start()
        if state == start:
            return []
        if not self.starts_empty:
            self.refuse_setup("it can only add stones to an empty board; give the moves from the start")
        usual = self.chart.fields(start)
        if changed := [name for name, value in self.chart.fields(state).items() if value != usual.get(name)]:
            self.refuse_setup(f"it has no command for {', '.join(changed)}")
        return [(player, cell) for cell, (player, _) in self.chart.pieces(state).items()]
