"""Derives from a game's grid and its families of moves what UCI and GTP need."""

from trellis.kit import setups
from trellis.kit.grids import Lattice
from trellis.kit.layout import Layout
from trellis.kit.numbering import Numbering
from trellis.rules.chart import Chart, Dialect, Occupant, Parts


class KitChart(Chart):
    def __init__(self, dialect: Dialect, layout: Layout, numbering: Numbering, rows: list[list[str]]) -> None:
        self.dialect, self.rows, self._layout, self._numbering = dialect, rows, layout, numbering
        self.verbs = {"move" if family.verb == "step" else family.verb for family in numbering.families}
        self.letters = [piece.letter for piece in layout.pieces]

    def parts(self, state: bytes, move: int) -> Parts:
        step = self._numbering.move(move)
        origin, to = (cell.name if cell else "" for cell in (step.origin, step.to))
        return Parts(origin, to, step.piece.letter if origin and step.piece else "")

    def pieces(self, state: bytes) -> dict[str, Occupant]:
        board = self._layout.unpack(state)
        return {
            cell.name: Occupant(player, piece.letter)
            for player in range(len(self._layout.players))
            for piece in self._layout.pieces
            for cell in board.of(player) & board[piece]
        }

    def fields(self, state: bytes) -> dict[str, object]:
        setup = setups.write(self._layout.unpack(state))
        return {name: value for name, value in setup.items() if name not in ("to_move", "pieces")}


def chart_of(dialect: Dialect, layout: Layout, numbering: Numbering) -> KitChart | None:
    """None unless the cells fill a rectangle or a rhombus, and every piece belongs to a player."""
    if not isinstance(layout.grid, Lattice) or any(piece.neutral for piece in layout.pieces):
        return None
    lines: dict[int, list[str]] = {}
    for cell in sorted(layout.grid.all, key=lambda cell: (-cell.y, cell.x)):
        lines.setdefault(cell.y, []).append(cell.name)
    rows = list(lines.values())
    return KitChart(dialect, layout, numbering, rows) if len(set(map(len, rows))) == 1 else None
