"""The position editor of a kit game: a tool for each sort of piece and each field of cells, and a form for the rest."""

from collections.abc import Iterator, MutableMapping
from functools import partial
from typing import TYPE_CHECKING, Any

from trellis.base.errors import PositionError
from trellis.kit import setups
from trellis.kit.board import Board
from trellis.kit.diagram import counted_field
from trellis.kit.layout import Field
from trellis.kit.scene import icon_of
from trellis.rules.editor import ERASER, Editor, Setting, Tool
from trellis.rules.scene import Scene
from trellis.rules.shapes import ORIGIN, Shape, circle, group, text

if TYPE_CHECKING:
    from trellis.kit.rules import KitRules


class KitEditor(Editor):
    def __init__(self, rules: "KitRules", board: Board) -> None:
        self._rules, self._board, self._layout = rules, board, board._layout
        self._setup = setups.write(board)  # What the form changes; the tools change the board.
        self._items: dict[str, dict[str, Any]] = {
            field.name: {str(index): item for index, item in enumerate(self._setup[field.name])}
            for field in self._layout.own_fields
            if field.shape == "items" and not _is_painted(field)
        }

    def tools(self) -> list[Tool]:
        game = self._rules.game
        tools = [
            Tool("Pieces", name.capitalize(), icon_of(game, *sort), partial(self._put, name))
            for name, sort in self._layout.sorts().items()
        ]
        tools.append(Tool("Pieces", "Erase", ERASER, lambda cell: self._board.remove(self._board.grid[cell])))
        for field in filter(_is_painted, self._layout.own_fields):
            tools += self._tools_for(field)
        return [tool._replace(use=partial(self._use, tool)) for tool in tools]

    def _use(self, tool: Tool, name: str) -> None:
        if name in self._layout.grid.named:  # A game's own picture may have more cells, such as a tray.
            tool.use(name)

    def settings(self) -> list[Setting]:
        found = [Setting("Turn", "To move", self._setup, "to_move", self._layout.players)]
        if self._layout.has_chance:
            found.append(Setting("Turn", "Chance acts next", self._setup, "chance", bool))
        for field in self._layout.own_fields:
            if not _is_painted(field):
                found += self._settings_for(field)
        return found

    def move(self, origin: str, target: str) -> None:
        """A piece takes along what the fields count on its cell, such as the height of its stack."""
        old, new = (self._layout.grid.named.get(name) for name in (origin, target))
        if old is None or new is None or old not in self._board.occupied:
            raise PositionError(f"there is no piece on {origin} that can be dragged to {target}")
        self._board.move(old, new)
        if field := counted_field(self._layout):
            counts = getattr(self._board, field.name)
            counts[old], counts[new] = max(field.slot.low, 0), counts[old]

    def clear(self) -> None:
        self._board = self._layout.blank()
        for field in self._layout.own_fields:
            if field.shape == "cells" and field.slot.kind == "number":
                getattr(self._board, field.name).fill(
                    self._board.grid.all, max(field.slot.low, min(field.slot.high, 0))
                )

    def scene(self) -> Scene:
        """The game's own picture may count on a legal position; failing that, the usual one serves."""
        from trellis.kit.scene import picture

        try:
            return self._rules.picture(self._board)
        except PositionError:
            return picture(self._rules.game, self._board)

    def document(self) -> dict[str, Any]:
        painted = setups.write(self._board)
        setup = {key: value for key, value in self._setup.items() if key not in ("winners", "ending", "passes")}
        setup |= {name: list(items.values()) for name, items in self._items.items()}
        setup |= {field.name: painted[field.name] for field in self._layout.own_fields if _is_painted(field)}
        return {"options": self._rules.changed_options(), "setup": setup | {"pieces": painted["pieces"]}}

    def _put(self, sort: str, name: str) -> None:
        """A second click takes the piece away again."""
        cell, (owner, piece) = self._board.grid[name], self._layout.sorts()[sort]
        if cell in setups.pieces_on(self._board)[sort]:
            self._board.remove(cell)
        else:
            self._board.put(cell, piece, owner)

    def _tools_for(self, field: Field) -> Iterator[Tool]:
        title = _title(field)
        if field.shape == "cells" and field.slot.kind in ("number", "flag", "choice"):
            for label, change in (("More", 1), ("Fewer", -1))[: 2 if field.slot.kind == "number" else 1]:
                icon = _sign("+" if change > 0 else "−")
                yield Tool(
                    title, label if field.slot.kind == "number" else "Change", icon, partial(self._count, field, change)
                )
        elif field.shape != "cells":
            labels = {"one": ["Mark"], "players": self._layout.players}.get(field.shape) or range(1, field.size + 1)
            for index, label in enumerate(map(str, labels)):
                yield Tool(title, label.capitalize(), _sign(title[0]), partial(self._mark, field, index))

    def _count(self, field: Field, change: int, name: str) -> None:
        values, cell, slot = getattr(self._board, field.name), self._board.grid[name], field.slot
        if slot.kind == "number":
            values[cell] = max(slot.low, min(slot.high, values[cell] + change))
        else:
            choices = slot.choices or (False, True)
            values[cell] = choices[(choices.index(values[cell]) + 1) % len(choices)]

    def _mark(self, field: Field, index: int, name: str) -> None:
        held, cell = getattr(self._board, field.name), self._board.grid[name]
        old = held if field.shape == "one" else held[index]
        new = old ^ cell if field.slot.kind == "cells" else self._board.grid.nowhere if old == cell else cell
        if field.shape == "one":
            setattr(self._board, field.name, new)
        else:
            held[index] = new

    def _settings_for(self, field: Field) -> Iterator[Setting]:
        slot = field.slot
        values: Any = range(slot.low, slot.high + 1) if slot.kind == "number" else bool
        values = list(map(setups.choice_name, slot.choices)) or values
        if field.shape == "one":
            yield Setting("Board", _title(field), self._setup, field.name, values)
        else:
            holder: MutableMapping[str, Any] = self._items.get(field.name) or self._setup[field.name]
            yield from (Setting(_title(field), key.capitalize(), holder, key, values) for key in holder)


def _is_painted(field: Field) -> bool:
    return field.shape == "cells" or field.slot.kind in ("cell", "cells")


def _title(field: Field) -> str:
    return field.name.replace("_", " ").capitalize()


def _sign(letter: str) -> Shape:
    return group(circle(ORIGIN, 0.36, "#efdcb8", "#5b4330"), text(ORIGIN, letter, 0.5, bold=True))
