"""A kit game in words, derived from how a move was offered and from what it changes on the board."""

from collections.abc import Mapping
from typing import TYPE_CHECKING

from trellis.base.errors import PositionError
from trellis.kit import setups
from trellis.kit.board import Board
from trellis.kit.cells import Cell
from trellis.kit.diagram import counted_field
from trellis.kit.moves import Family, Move
from trellis.kit.pieces import STONE, Piece
from trellis.rules.contract import CHANCE, is_for_points
from trellis.rules.narrator import Narrator, listed, some, whose

if TYPE_CHECKING:
    from trellis.kit.rules import KitRules


class KitNarrator(Narrator):
    rules: "KitRules"

    def action(self, state: bytes, move: int) -> str:
        board, step = self.rules.layout.unpack(state), self.rules.numbering.move(move)
        return self._authors("step_words", board, step) or self._offered(board, step)

    def effects(self, state: bytes, move: int) -> list[str]:
        board, step = self.rules.layout.unpack(state), self.rules.numbering.move(move)
        if self._authors("step_words", board, step):
            return []
        after = self.rules.layout.unpack(self.rules.core.after(state, move))
        return self._changes(board, after, step) or super().effects(state, move)

    def points(self, state: bytes) -> Mapping[str, int] | None:
        """Where pieces are placed for a win, the scores count what is on the board, and so come and go."""
        places = any(family.verb == "place" for family in self.rules.numbering.families)
        return None if places and not is_for_points(self.rules) else super().points(state)

    def prompt(self, state: bytes) -> str:
        if own := self._authors("step_prompt", self.rules.layout.unpack(state)):
            return own
        if self.rules.core.turn_of(state) == CHANCE:
            return super().prompt(state)
        families = (self.rules.numbering.move(move)._family for move in self.rules.core.moves_of(state))
        return listed(dict.fromkeys(map(_request, families)), "or")

    def material(self, state: bytes) -> dict[str, list[int]]:
        board, layout = self.rules.layout.unpack(state), self.rules.layout
        stacks = getattr(board, field.name) if (field := counted_field(layout)) else None
        owned = [board.of(player) for player in range(len(layout.players))]
        return {
            piece.name: [sum(max(stacks[cell], 1) if stacks else 1 for cell in cells & board[piece]) for cells in owned]
            for piece in layout.pieces
            if not piece.neutral
        }

    def _authors(self, method: str, *arguments: object) -> str | None:
        if not self.rules.game.overrides(method):
            return None
        with self.rules.interpreter.running(method):
            words = getattr(self.rules.game, method)(*arguments)
            if not isinstance(words, str | None):
                raise PositionError(f"{method}() returned a {type(words).__name__}; expected text or None")
            return words

    def _offered(self, board: Board, move: Move) -> str:
        family, to = move._family, move.to.name
        if family.verb == "place":
            return f"{move.kind} {some(1, (move.piece or STONE).name)} on {to}"
        if family.verb in ("step", "move"):
            piece = board.piece_at(move.origin)
            name = f" the {piece.name}" if piece and len(self.rules.layout.pieces) > 1 else ""
            verb = "move" if move.piece else move.kind
            return f"{verb}{name} from {move.origin.name} to {to}"
        if family.verb == "remove":
            return f"remove {self._piece_on(board, move.to)}"
        if family.verb == "dice":
            return f"roll {listed(map(str, move.dice))}"
        detail = {"pick": to, "number": move.number, "draw": family.label}.get(family.verb, "")
        toward = f" toward {move.direction}" if move.direction else ""
        return f"{move.kind.replace('_', ' ')} {detail}".rstrip() + toward

    def _changes(self, board: Board, after: Board, move: Move) -> list[str]:
        """What else a move did: the pieces of others that it took or turned over, and what its own became."""
        turned = board.theirs & after.of(board.mover) - move.to
        kept = board.grid.none
        for player in range(len(self.rules.players)):
            kept |= board.of(player) & after.of(player)
        taken = board.theirs - kept - turned - (move.to if move._family.verb == "remove" else board.grid.none)
        changes = []
        for verb, cells in (("taking", taken), ("turning over", turned)):
            if len(cells) == 1:
                changes.append(f"{verb} {self._piece_on(board, cells.first)}")
            elif cells:
                names = {piece.name for piece in self.rules.layout.pieces if cells & board[piece]}
                changes.append(f"{verb} {some(len(cells), names.pop() if len(names) == 1 else 'piece')}")
        became = after.piece_at(move.to) if move.origin and move.to in after.of(board.mover) else None
        if became and became != board.piece_at(move.origin):
            changes.append(f"making it {some(1, became.name)}")
        return changes

    def _piece_on(self, board: Board, cell: Cell) -> str:
        sorts = self.rules.layout.sorts()
        standing = (sorts[name] for name, cells in setups.pieces_on(board).items() if cell in cells)
        owner, piece = next(standing, (None, Piece("piece")))
        holder = "the" if owner is None else "your" if owner == board.mover else whose(self.rules.players[owner])
        return f"{holder} {piece.name} on {cell.name}"


def _request(family: Family) -> str:
    """What a player is asked for who may make a move of this family."""
    kind = family.kind.replace("_", " ")
    if family.verb == "place":
        return f"{kind} {some(1, (family.piece or STONE).name)}"
    if family.verb in ("step", "move"):
        return "move a piece" if family.piece or kind == "move" else f"{kind} with a piece"
    if family.verb == "pick":
        return "pick a cell" if kind == "pick" else f"pick where to {kind}"
    return "remove a piece" if family.verb == "remove" else kind
