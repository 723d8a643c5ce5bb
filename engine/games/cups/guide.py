"""CUPS for a newcomer."""

from collections.abc import Sequence

from trellis.games.cups.board import CUPS, PLAYERS
from trellis.games.cups.scene import GRAVE, PLANT, ZOMBIE
from trellis.rules.guide import Guide, Meaning


class CupsGuide(Guide):
    def goal(self) -> str:
        clear = " of a row without plants" if self.rules.options["goal"] == "clear_row" else ""
        return f"The zombies must bring a cup to the last column{clear}. The plants must destroy them all first"

    def sections(self) -> list[tuple[str, str]]:
        options = self.rules.options
        behind = ", but not behind a zombie in its row" if options["planting"] == "ahead" else ""
        return [
            (
                "A turn",
                f"Each side owns {CUPS} cups, which are on the grid, in its stash or in its graveyard. The "
                f"{options['first']} begin, and a turn is one action. A side that has none passes.",
            ),
            (
                "The plants",
                f"Put a cup from the stash on an empty square{behind}, or earn a cup back from the graveyard. Column 1 "
                "is allowed only when no other square is open. Plants never move.",
            ),
            (
                "The zombies",
                "Put a cup from the stash on an empty square of column 1, or step one square forward. To step onto a "
                "plant is to fight it.",
            ),
            (
                "A fight",
                f"Each side rolls a die of {options['die']} sides. The lower roll's cup goes to its graveyard, and a "
                "zombie that wins takes the square. After a tie each side earns a cup back, and they roll again.",
            ),
            (
                "The end",
                "The plants win when no zombie is left on the grid or in the stash, or when a plant stands in column "
                "1. If both sides pass in succession, the game is drawn.",
            ),
        ]

    def legend(self) -> list[Meaning]:
        return [
            Meaning(PLANT, "plant", "stands in the way"),
            Meaning(ZOMBIE, "zombie", "walks from left to right"),
            Meaning(GRAVE, "graveyard", "cups that can be earned back"),
        ]

    def objection(self, state: bytes, cells: Sequence[str]) -> str:
        side = PLAYERS[self.rules.core.owner_of(state)]
        return self.rules.why_illegal(state, "-".join(cells) if cells[1:] else f"{side[0]}@{cells[0]}")
