"""How a move is written: `e4`, `q@e4`, `a2-a3`, `a2xb3`, `a5-a6=q`, `xg11`, `pass`, `take:3`, `roll:5-2`."""

import re
from collections import Counter
from contextlib import nullcontext
from functools import cached_property
from itertools import pairwise

from trellis.base.errors import quote
from trellis.cext.game import Game
from trellis.kit.board import Board
from trellis.kit.interpreter import Interpreter
from trellis.kit.moves import Family, Move
from trellis.rules.tokens import flaw_in


class Notation:
    """Writes one game's moves. A record asks for all legal tokens at each step, so what can be is remembered."""

    def __init__(self, interpreter: Interpreter) -> None:
        self._interpreter, self._game, self._layout = interpreter, interpreter.game, interpreter.layout
        self._numbering = numbering = interpreter.numbering
        self._names_piece = len({family.piece for family in numbering.families if family.verb == "place"}) > 1
        self._moves_pieces = any(family.verb in ("step", "move") for family in numbering.families)
        # For each mover, by a move's number, or by its complement where it captures
        self._known = [dict[int, str]() for _ in self._layout.players]

    def lone_token(self, core: Game, state: bytes, number: int) -> str | None:
        """A legal move's token without a look at the others; None in a game where two may be written alike."""
        if not self._is_unambiguous:
            return None
        key = ~number if self._moves_pieces and self._captures(core, state, [number]) else number
        known = self._known[0]  # The usual tokens are the same for all.
        if key not in known:
            known[key] = usual_token(self._numbering.move(number), key < 0, self._names_piece)
        return known[key]

    def tokens(self, core: Game, state: bytes) -> dict[int, str]:
        """The token of each legal move. Moves that would be written alike get their kind in front."""
        numbers = core.moves_of(state)
        captures = self._captures(core, state, numbers) if self._moves_pieces else set()
        known = {} if self._reads_board else self._known[core.owner_of(state)]
        keys = [~number if number in captures else number for number in numbers] if captures else numbers
        if new := [key for key in keys if key not in known]:
            board = self._layout.unpack(state)
            with self._interpreter.running("token") if self._game.overrides("token") else nullcontext():
                known.update({key: self.written(board, max(key, ~key), key < 0) for key in new})
        tokens = dict(zip(numbers, map(known.__getitem__, keys), strict=True))
        if len(set(tokens.values())) < len(tokens):
            uses, move = Counter(tokens.values()), self._numbering.move
            tokens |= {number: f"{move(number).kind}:{token}" for number, token in tokens.items() if uses[token] > 1}
        return tokens

    def written(self, board: Board, number: int, captures: bool) -> str:
        move = self._numbering.move(number)
        own = self._game.token(board, move)
        if own is not None and (flaw := flaw_in(own)):
            raise ValueError(f"token() returned {quote(own)}; {flaw}")
        return own or usual_token(move, captures, self._names_piece)

    @cached_property
    def _is_unambiguous(self) -> bool:
        """Whether each family has a form of token to itself. Steps differ if they go different distances."""
        families = self._numbering.families
        are_regular = all(family.way.offset if family.way else family.verb != "move" for family in families)

        def form(family: Family) -> object:
            if family.verb in ("step", "move"):
                return "move", family.piece, are_regular and family.way and family.way.offset
            if family.verb in ("place", "pick"):
                return "cell", family.piece if self._names_piece else None
            return family.verb if family.verb in ("remove", "dice") else (family.kind, family.way, family.label)

        return not self._game.overrides("token") and len(set(map(form, families))) == len(families)

    @cached_property
    def _reads_board(self) -> bool:
        """Whether the author's `token` may look at more of its board than the mover."""
        if not self._game.overrides("token"):
            return False
        from dis import get_instructions

        code = self._game.token.__code__
        named = [one.argval for one in get_instructions(code)]
        used = (one if isinstance(one, tuple) else (one,) for one, then in pairwise(named) if then != "mover")
        return code.co_argcount < 2 or any(code.co_varnames[1] in names for names in used)

    def _captures(self, core: Game, state: bytes, numbers: list[int]) -> set[int]:
        """The moves in which a piece lands on another that is not the mover's, or takes one on its way."""
        layout, found, state = self._layout, set(), state[: self._layout.size]
        owned, mover = layout.fields["_owned"], core.owner_of(state)
        everyones = slice(owned.offset, owned.offset + owned.size * owned.width)
        movers = slice(owned.offset + mover * owned.width, owned.offset + (mover + 1) * owned.width)
        occupied, mine, total = 0, int.from_bytes(state[movers], "little"), _count(state[everyones])
        for field in (owned, layout.fields["_kinds"]):
            for at in range(field.offset, field.offset + field.size * field.width, field.width):
                occupied |= int.from_bytes(state[at : at + field.width], "little")
        for number in numbers:
            move = self._numbering.move(number)
            if not move.origin.bits:
                continue
            if move.to.bits & occupied & ~move.origin.bits:
                takes = not move.to.bits & mine
            else:
                after = core.after(state, number)
                takes = _count(after[everyones]) < total and _count(after[movers]) == mine.bit_count()
            if takes:
                found.add(number)
        return found


def _count(bitboards: bytes) -> int:
    return int.from_bytes(bitboards).bit_count()


def usual_token(move: Move, captures: bool, names_piece: bool) -> str:
    family = move._family
    if family.verb in ("step", "move"):
        return f"{move.origin.name}{'x' if captures else '-'}{move.to.name}" + (
            f"={move.piece.letter}" if move.piece else ""
        )
    if family.has_cells:
        prefix = "x" if family.verb == "remove" else f"{move.piece.letter}@" if move.piece and names_piece else ""
        return prefix + move.to.name
    if family.verb == "dice":
        return f"roll:{'-'.join(map(str, move.dice))}"
    toward = "-".join(family.direction.units).lower() if family.direction else ""
    detail = {"number": str(move.number), "draw": family.label}.get(family.verb)
    return ":".join(filter(None, (family.kind, toward, detail)))


def bare_token(token: str) -> str:
    """A token without what people vary or leave out, so that `a5a6q` finds `a5-a6=q`, and `roll:2-5` `roll:5-2`."""
    if token.startswith("roll:"):
        return f"roll:{'-'.join(sorted(token.removeprefix('roll:').split('-')))}"
    return re.sub(r"(?<=\d)[-x: ]+(?=[a-z])|[= ]", "", token)
