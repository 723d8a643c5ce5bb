"""Centerpede for a newcomer."""

from collections.abc import Callable, Sequence

from trellis.games.centerpede.board import Board
from trellis.games.centerpede.cells import neighbours
from trellis.games.centerpede.scene import head, home, segment, worker
from trellis.rules.contract import Rules
from trellis.rules.guide import Guide, Meaning


class CenterpedeGuide(Guide):
    def __init__(self, rules: Rules, board: Callable[[bytes], Board]) -> None:
        super().__init__(rules)
        self._board = board

    def goal(self) -> str:
        return "Trap and remove the enemy Queen, or bring your own Queen's head onto the enemy home"

    def sections(self) -> list[tuple[str, str]]:
        return [
            (
                "A turn",
                "White opens with one action. After that each turn is two actions, by the same piece or by different "
                "ones: move, grow or remove. Nobody may pass, and a player who cannot act loses. Forward is towards "
                "the enemy's end, which three of a cell's six neighbours are.",
            ),
            (
                "Move",
                "A worker steps forward to an empty cell. A centerpede's head steps to an empty cell and its body "
                "slides after it. The new cell may not touch its own body or a friendly centerpede. The head must go "
                "forward, unless it is further forward than its tail.",
            ),
            (
                "Grow",
                "A stone from your reserve becomes a centerpede's new tail, on an empty cell beside the old one. It "
                "may touch no other cell of any centerpede, of either colour.",
            ),
            (
                "Remove",
                "An enemy piece that has no move can be taken off the board, even if it could still grow. You gain a "
                "stone for each of its cells. So keep a move open for your Queen: her own tail can shut her in.",
            ),
        ]

    def legend(self) -> list[Meaning]:
        return [
            Meaning(head(0, queen=True), "Queen", "the centerpede that wins or loses the game"),
            Meaning(head(0, queen=False), "head", "leads a centerpede"),
            Meaning(segment(0), "stone", "a part of a body; the last one is the tail"),
            Meaning(worker(0), "worker", "steps only forward, and never grows"),
            Meaning(home(0), "white's home", "h1, where the black Queen wins"),
            Meaning(home(1), "black's home", "h15, where the white Queen wins"),
        ]

    def objection(self, state: bytes, cells: Sequence[str]) -> str:
        board = self._board(state)
        piece = board.occupants().get(cells[0])
        if piece is None:
            return f"there is no piece on {cells[0]}"
        front, tail = piece.cells[0], piece.cells[-1]
        if piece.side != board.side:
            return self.rules.why_illegal(state, f"x{front}")
        if len(cells) == 1:
            return f"{piece} has no move" + ("" if piece.kind == "worker" else ", and cannot grow")
        grows = cells[1] in neighbours(tail) and cells[1] not in neighbours(front)
        return self.rules.why_illegal(state, f"{front}{'+' if grows else '-'}{cells[1]}")

    def decisive(self, state: bytes, move: int) -> Sequence[str]:
        """Where a Queen that was removed had stood."""
        token = self.rules.token(state, move)
        piece = self._board(state).occupants()[token[1:]] if token.startswith("x") else None
        return piece.cells if piece and piece.kind == "Queen" else ()
