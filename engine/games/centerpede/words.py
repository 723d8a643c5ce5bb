"""Centerpede in words."""

from collections.abc import Callable

from trellis.base.errors import counted
from trellis.games.centerpede.board import HOMES, PLAYERS, Board
from trellis.games.centerpede.cells import height
from trellis.games.centerpede.illegal import Legality
from trellis.rules.contract import Rules, result_of
from trellis.rules.narrator import Narrator, listed

_ACTIONS = {"-": "move a piece", "+": "grow a centerpede", "x": "remove an enemy piece that cannot move"}


class CenterpedeNarrator(Narrator):
    def __init__(self, rules: Rules, board: Callable[[bytes], Board]) -> None:
        super().__init__(rules)
        self._board = board

    def action(self, state: bytes, move: int) -> str:
        token = self.rules.token(state, move)
        head, _, target = token.removeprefix("x").replace("+", "-").partition("-")
        piece = self._board(state).occupants()[head]
        if not target:
            return f"remove {PLAYERS[piece.side]}'s {piece.kind} on {head}"
        if "+" in token:
            return f"grow the {piece.kind} on {head} onto {target}"
        return f"move the {piece.kind} from {head} to {target}"

    def prompt(self, state: bytes) -> str:
        legal = " ".join(self.rules.legal(state))
        actions = listed((words for sign, words in _ACTIONS.items() if sign in legal), "or")
        return f"{actions} ({counted(self._board(state).actions_left, 'action')} left)"

    def ending(self, state: bytes) -> str:
        side = PLAYERS.index(str(result_of(self.rules, state)))
        winner, loser = PLAYERS[side], PLAYERS[1 - side]
        return {
            "queen removed": f"{winner} wins by removing {loser}'s Queen, who had no move",
            "queen reached the enemy home": f"{winner} wins by bringing the Queen to {loser}'s home, {HOMES[1 - side]}",
            "no legal action": f"{winner} wins, since {loser} has no legal action",
        }[self.rules.ending(state)]

    def cause(self, state: bytes, move: int) -> str | None:
        token = self.rules.token(state, move)
        if not token.startswith("x"):
            return None
        board = self._board(state)
        piece = board.occupants()[token[1:]]
        name = f"the {PLAYERS[piece.side]} Queen" if piece.kind == "Queen" else str(piece)
        she, her = ("she", "her") if piece.kind == "Queen" else ("it", "it")
        obstacles = Legality(board).obstacles(piece)
        causes = [str(other) for other in dict.fromkeys(obstacles.values()) if other != piece]
        if own := [cell for cell, other in obstacles.items() if other == piece]:
            causes.insert(0, f"{name}'s own {'tail' if own == [piece.cells[-1]] else 'body'}")
        leave = f"{listed(causes or ['the edge of the board'])} {'leave' if len(causes) > 1 else 'leaves'}"
        return f"{leave} {her if own else name} no move, so {she} can be removed"

    def material(self, state: bytes) -> dict[str, list[int]]:
        colonies = self._board(state).colonies
        return {
            "centerpede": [len(colony.centerpedes) for colony in colonies],
            "worker": [len(colony.workers) for colony in colonies],
        }

    def assets(self, state: bytes) -> dict[str, list[int]]:
        board = self._board(state)
        queens = [piece for piece in board.pieces() if piece.kind == "Queen"]
        if len(queens) < len(PLAYERS):
            return {}
        return {
            "half rows that the Queen has advanced": [
                abs(height(queen.cells[0]) - height(HOMES[queen.side])) for queen in queens
            ],
            "moves for the Queen": [len(Legality(board).exits(queen)) for queen in queens],
            "stones in reserve": [colony.reserve for colony in board.colonies],
        }
