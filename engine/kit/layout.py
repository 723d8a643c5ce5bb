"""Where each field of a board lies in the flat state, which compiled and interpreted rules share."""

import struct
from collections.abc import Iterator
from types import CodeType, FunctionType
from typing import TYPE_CHECKING, Any, NamedTuple

from trellis.kit.cells import Cells
from trellis.kit.fields import Array, PerCell, Shaped, Slot, slot_for
from trellis.kit.marks import tabulated
from trellis.kit.pieces import Piece
from trellis.rules.seating import checked_teams

if TYPE_CHECKING:
    from trellis.kit.board import Board
    from trellis.kit.game import BoardGame
    from trellis.rules.repetition import Repetition

MAX_STATE_BYTES = 2048
_SETUP_KEYS = ("to_move", "pieces", "winners", "ending", "eliminated", "grid")
_INTEGERS = {"B": (0, 255), "b": (-128, 127), "H": (0, 65535), "h": (-32768, 32767), "i": (-(2**31), 2**31 - 1)}


class Field(NamedTuple):
    name: str
    slot: Slot
    shape: str  # one, players, cells or items
    size: int  # In items
    code: str  # Of an item, as `struct` spells it. A set of cells is some Q's.
    width: int  # Of an item, in bytes
    offset: int = 0

    @property
    def is_own(self) -> bool:
        """Whether the author declared it."""
        return not self.name.startswith("_")


class Layout:
    """The fields of one game's board under one choice of options."""

    def __init__(self, game: "BoardGame[Any]", board_class: "type[Board]") -> None:
        self.board_class, self.grid, self.pieces = board_class, game.grid, tuple(game.pieces)
        self.players = tuple(game.players)
        self.teams = checked_teams(game.teams, self.players, getattr(game.repetition, "rule", ""))
        # The bits of each side's players, and of each player's side. One player alone has a second side to lose to.
        members = [[self.players.index(name) for name in team] for team in self.teams.values()]
        members = members or [[player] for player in range(max(len(self.players), 2))]
        self.sides = tuple(sum(1 << player for player in side) for side in members)
        self.side_of = tuple(side for at in range(len(self.players)) for side in self.sides if side >> at & 1)
        self.can_eliminate = len(self.players) > 2
        self.scores = game.scores
        self.has_chance = game.overrides("chances")
        self.lanes = self.grid.lanes
        self.endings: list[str] = [""]  # Filled in while the rules are translated
        # With one kind of piece that players own, their sets say it all.
        self.kinds = self.pieces if len(self.pieces) > 1 or any(piece.neutral for piece in self.pieces) else ()
        # A net looks at liberties where rules follow groups of stones and take stones off, at territory where one
        # kind of piece moves and a neutral one can wall it in, and at stacks where a count stands beside a piece.
        used, derives = _names_in_rules(type(game), board_class), not game.overrides("planes")
        follows_groups = not used.isdisjoint(("flood", "reaches", "groups"))
        self.has_liberties = derives and not self.kinds and follows_groups and "remove" in used
        has_walls = sorted(piece.neutral for piece in self.pieces) == [False, True]
        self.has_territory = derives and has_walls and not used.isdisjoint(("move", "step"))
        self.has_rays = "ray" in used
        player, small = Slot("number", 0, 0, len(self.players) - 1), Slot("number", 0, 0, 255)
        declared: dict[str, Slot | Shaped] = {
            "_owned": Shaped("players", Slot("cells")),
            "_kinds": Shaped("items", Slot("cells"), len(self.kinds)),
            "_mover": player,
            "_chance": Slot("flag", False),
            "_winners": small,  # A bit for each; 0 while the game goes on
            **({"_eliminated": small} if self.can_eliminate else {}),
            "_ending": small,
            "_passes": small,
            "_next": player,  # This and the next are used during a step, and cleared after it.
            "_captured": Slot("choice", None, choices=(None, *self.pieces)),
            **dict(_declarations(board_class)),
        }
        fields = [self._field(game, name, declaration) for name, declaration in declared.items()]
        self.fields: dict[str, Field] = dict.fromkeys(declared, fields[0])
        self.used = 0
        for field in sorted(fields, key=lambda field: -field.width):
            self.fields[field.name] = field._replace(offset=self.used)
            self.used += field.size * field.width
        self.size = -(-self.used // 8) * 8
        may_stack = derives and "put" in used and len(self.players) > 1 and not (self.kinds or self.has_liberties)
        self.stacks = next(filter(_is_count, self.own_fields), None) if may_stack and self.lanes == 1 else None
        if self.size > MAX_STATE_BYTES:
            raise ValueError(
                f"the board takes {self.size} bytes, and the limit is {MAX_STATE_BYTES}; "
                "give its numbers bounds, as in number(0, high=100)"
            )

    @property
    def own_fields(self) -> list[Field]:
        return [field for field in self.fields.values() if field.is_own]

    @tabulated
    def kind_number(self, piece: Piece) -> int:
        if piece not in self.pieces:
            advice = {str: "; give the Piece, not its name", int: f"; name a player by keyword, as in owner={piece}"}
            raise ValueError(f"{piece!r} is not one of the game's `pieces`{advice.get(type(piece), '')}")
        return self.pieces.index(piece)

    @tabulated
    def ending_number(self, ending: str) -> int:
        if not isinstance(ending, str):
            raise TypeError("say in a few words how the game ended, or leave that out")
        if ending not in self.endings:
            self.endings.append(ending)
        return self.endings.index(ending)

    def sorts(self) -> dict[str, tuple[int | None, Piece]]:
        """The owner and the kind of each sort of piece, by its name: "white pawn", or "white" if there is one kind."""
        owned = [piece for piece in self.pieces if not piece.neutral]
        found: dict[str, tuple[int | None, Piece]] = {
            f"{player} {piece.name}" if len(owned) > 1 else player: (number, piece)
            for number, player in enumerate(self.players)
            for piece in owned
        }
        return found | {piece.name: (None, piece) for piece in self.pieces if piece.neutral}

    def repetition_mask(self, rule: "Repetition | None") -> bytes:
        """The bytes of a state that make up a position for a rule on repetition."""
        mask = bytearray(self.size)
        for name, field in self.fields.items():
            if rule and (name in ("_owned", "_kinds") if rule.positional else name not in (*rule.ignore, "_passes")):
                mask[field.offset : field.offset + field.size * field.width] = b"\xff" * (field.size * field.width)
        return bytes(mask)

    def blank(self) -> "Board":
        """A board without pieces, with each field as it was declared."""
        starts = {"cell": self.grid.nowhere, "cells": self.grid.none}
        return self._board(
            {name: [starts.get(field.slot.kind, field.slot.start)] * field.size for name, field in self.fields.items()}
        )

    def unpack(self, state: bytes) -> "Board":
        return self._board({name: self.read(state, field) for name, field in self.fields.items()})

    def read(self, state: bytes, field: Field) -> list[Any]:
        kind, start = field.slot.kind, field.offset
        if kind == "cells":
            starts = range(start, start + field.size * field.width, field.width)
            return [Cells(self.grid, int.from_bytes(state[at : at + field.width], "little")) for at in starts]
        numbers = struct.unpack_from(f"<{field.size}{field.code}", state, start)
        if kind == "number":
            return list(numbers)
        meanings = {"flag": (False, True), "cell": self.grid.at}.get(kind, field.slot.choices)
        return [meanings[number] for number in numbers]

    def pack(self, board: "Board") -> bytes:
        state = bytearray(self.size)
        for field in self.fields.values():
            value, kind = getattr(board, field.name), field.slot.kind
            items = [value] if field.shape == "one" else value._items
            if kind == "cells":
                data = b"".join(item.bits.to_bytes(field.width, "little") for item in items)
            else:
                if kind != "number":
                    items = [
                        field.slot.choices.index(one) if kind == "choice" else getattr(one, "bit", one) for one in items
                    ]
                data = struct.pack(f"<{field.size}{field.code}", *items)
            state[field.offset : field.offset + len(data)] = data
        return bytes(state)

    def _board(self, values: dict[str, list[Any]]) -> "Board":
        board = object.__new__(self.board_class)
        vars(board).update(_layout=self, grid=self.grid)
        for name, field in self.fields.items():
            holder = PerCell if field.shape == "cells" else Array
            vars(board)[name] = values[name][0] if field.shape == "one" else holder(name, field.slot, values[name])
        return board

    def _field(self, game: "BoardGame[Any]", name: str, declaration: Slot | Shaped) -> Field:
        shape, slot, size = declaration if isinstance(declaration, Shaped) else ("one", declaration, 1)
        size = {"players": len(self.players), "cells": self.grid.bit_count}.get(shape, size)
        size = size(game) if callable(size) else size
        if not isinstance(size, int) or not (0 if name == "_kinds" else 1) <= size <= MAX_STATE_BYTES:
            raise ValueError(f"the array `{name}` has the size {size!r}; expected 1 to {MAX_STATE_BYTES}")
        if slot.kind == "cells":
            return Field(name, slot, shape, size, "Q", 8 * self.lanes)
        high = self.grid.bit_count if slot.kind == "cell" else slot.high
        code = next(code for code, bounds in _INTEGERS.items() if bounds[0] <= slot.low and high <= bounds[1])
        return Field(name, slot, shape, size, code, struct.calcsize(code))


def _is_count(field: Field) -> bool:
    return field.shape == "cells" and field.slot.kind == "number" and field.slot.low == 0 and field.slot.high > 1


def _declarations(board_class: "type[Board]") -> Iterator[tuple[str, Slot | Shaped]]:
    """The fields that the author's classes add. A name in capitals is a constant."""
    base = next(kind for kind in reversed(board_class.__mro__) if hasattr(kind, "mover"))
    for kind in reversed(board_class.__mro__):
        if kind in base.__mro__:
            continue
        for name in {**getattr(kind, "__annotations__", {}), **vars(kind)}:
            value = vars(kind).get(name)
            if name.startswith("__") or name.isupper() or hasattr(value, "__get__"):
                continue
            declaration = value if isinstance(value, Shaped) else slot_for(value)
            if declaration is None:
                raise TypeError(
                    f"`{kind.__name__}.{name}` must start as a whole number, a flag or an enum, or be declared with "
                    "number, one_of, one_cell, cell_set, per_player, per_cell or array"
                )
            if name.startswith("_") or hasattr(base, name) or name in _SETUP_KEYS:
                raise ValueError(f"a field cannot be called `{name}`, which the kit uses")
            yield name, declaration


def _names_in_rules(*classes: type) -> set[str]:
    """Those in the methods that play the game, and in all of the author's code that they call. Hints do not count."""
    found: set[str] = set()
    seen: set[FunctionType] = set()
    waiting = [getattr(classes[0], name) for name in ("moves", "chances", "apply", "after", "blocked")]
    while waiting:
        value = waiting.pop()
        function = value.fget if isinstance(value, property) else value
        if not isinstance(function, FunctionType) or function in seen:
            continue
        if (function.__module__ or "").startswith("trellis.kit."):
            continue
        seen.add(function)
        for name in names_in(function.__code__):
            found.add(name)
            waiting.append(function.__globals__.get(name))
            waiting += [getattr(base, name) for kind in classes for base in kind.__mro__ if name in vars(base)]
    return found


def names_in(code: CodeType) -> Iterator[str]:
    """The globals and attributes that some code names, in its inner functions too."""
    yield from code.co_names
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from names_in(constant)
