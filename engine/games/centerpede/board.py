"""A position of Centerpede as plain data. Cells are names such as "h1", and chains are head first."""

from typing import Literal, NamedTuple

PLAYERS = ("white", "black")
HOMES = ("h1", "h15")

Chain = tuple[str, ...]


class Colony(NamedTuple):
    """All that one side has."""

    queen: Chain  # Empty once she is removed
    centerpedes: tuple[Chain, ...]  # The others
    workers: tuple[str, ...]
    reserve: int

    @property
    def chains(self) -> tuple[Chain, ...]:
        return (self.queen, *self.centerpedes) if self.queen else self.centerpedes


class Piece(NamedTuple):
    side: int  # An index into PLAYERS
    kind: Literal["Queen", "centerpede", "worker"]
    cells: Chain

    def __str__(self) -> str:
        return f"the {PLAYERS[self.side]} {self.kind} on {self.cells[0]}"


class Board(NamedTuple):
    white: Colony
    black: Colony
    side: int  # Whose turn it is or was, as an index into PLAYERS
    actions_left: int

    @property
    def colonies(self) -> tuple[Colony, Colony]:
        return self.white, self.black

    def pieces(self) -> list[Piece]:
        found = []
        for side, colony in enumerate(self.colonies):
            found += [Piece(side, "Queen" if chain is colony.queen else "centerpede", chain) for chain in colony.chains]
            found += [Piece(side, "worker", (cell,)) for cell in colony.workers]
        return found

    def occupants(self) -> dict[str, Piece]:
        """The piece on each cell that is not empty."""
        return {cell: piece for piece in self.pieces() for cell in piece.cells}

    def queen_has_arrived(self, side: int) -> bool:
        """Whether a side's Queen has her head on the enemy home."""
        return self.colonies[side].queen[:1] == (HOMES[1 - side],)


# A reconstruction: the designer's picture of the start is not available.
START = Board(
    Colony(("h1",), (("d1",), ("f2",), ("j2",), ("l1",)), ("c2", "e3", "g4", "i4", "k3", "m2"), 10),
    Colony(("h15",), (("d11",), ("f12",), ("j12",), ("l11",)), ("c9", "e10", "g11", "i11", "k10", "m9"), 10),
    side=0,
    actions_left=1,
)
