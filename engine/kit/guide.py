"""What the kit can tell a newcomer about any game: its pieces, why a click is refused, and what decided the game."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from trellis.base.errors import PositionError
from trellis.base.fields import Field
from trellis.kit import setups
from trellis.kit.scene import icon_of
from trellis.rules.contract import Rules
from trellis.rules.guide import Guide, Meaning

if TYPE_CHECKING:
    from trellis.kit.rules import KitRules


class KitGuide(Guide):
    rules: "KitRules"

    def legend(self) -> list[Meaning]:
        """A game of seeds, dice or numbers has sorts of piece that it never uses."""
        rules = self.rules
        starts_with_pieces = any(setups.pieces_on(rules.layout.unpack(rules.start())).values())
        if not starts_with_pieces and not any(family.verb == "place" for family in rules.numbering.families):
            return []
        return [Meaning(icon_of(rules.game, *sort), name) for name, sort in rules.layout.sorts().items()]

    def objection(self, state: bytes, cells: Sequence[str]) -> str | None:
        rules, token = self.rules, "-".join(cells)
        board, cell = rules.layout.unpack(state), rules.layout.grid.named.get(cells[0])
        moves_pieces = any(rules.numbering.move(number).origin for number in rules.core.moves_of(state))
        if cell is None or len(cells) > 1 or not moves_pieces:
            reason = rules.why_illegal(state, token)
            return None if reason == Rules.why_illegal(rules, state, token) else reason
        if cell not in board.occupied:
            return f"there is no piece on {token}"
        mover = rules.players[board.mover]
        return f"the piece on {token} " + ("has no legal move" if cell in board.mine else f"is not {mover}'s")

    def decisive(self, state: bytes, move: int) -> Sequence[str]:
        """Where a placement ends the game, it and the pieces without which it would not have."""
        rules, made = self.rules, self.rules.numbering.move(move)
        if made.origin or not made.to or rules.scores(state) is not None:
            return ()
        setup, token = rules.write_setup(state), rules.token(state, move)
        pieces, returns = setup["pieces"], rules.core.returns_of(rules.core.after(state, move))

        def matters(cell: str) -> bool:
            fewer = {sort: [other for other in cells if other != cell] for sort, cells in pieces.items()}
            try:
                without = rules.read_setup(Field(setup | {"pieces": fewer}))
            except PositionError:
                return False
            same = rules.legal(without).get(token)
            return same is not None and rules.core.returns_of(rules.core.after(without, same)) != returns

        every = [cell for cells in pieces.values() for cell in cells]
        needed = list(filter(matters, every))
        return [made.to.name, *needed] if 0 < len(needed) < len(every) else ()  # A full board needs them all.
