"""Steps of Creepers in the words of someone at the table, such as "dark draws a double fork"."""

import re
from collections.abc import Callable
from typing import NamedTuple

from trellis.games.creepers.board import Board
from trellis.games.creepers.notation import COLOURS, FIELD_PATTERN, FORKS

_KIND_WORDS = {"curve": "turn", "bend": "turn", "piercing": "pierce"}
_SHAPE_WORDS = {"straight": "s", "left": "l", "right": "r", "triple": "lsr"}
_COLOUR = "|".join(COLOURS)
_DRAW = re.compile(
    rf"(?:(?P<subject>{_COLOUR}):? )?(?:(?:draws?|drew|gets|got)(?:: ?| ))?(?:(?:an?|one) )?"
    rf"(?:(?P<owner>{_COLOUR})(?:['’]s)? )?"
    r"(?P<kind>straight|turn|curve|bend|lift|pierce|piercing|(?:double|triple)(?:[ -]?fork)?|fork)(?: tile)?"
)
_PLACEMENT = re.compile(rf"({FIELD_PATTERN}[nesw]2?:)([a-z]+)")


class SaidDraw(NamedTuple):
    colour: int | None  # If the words name one
    kind: str  # A kind, or "fork"


def said_draw(phrase: str) -> SaidDraw | None:
    match = _DRAW.fullmatch(phrase)
    if not match:
        return None
    colour = match["owner"] or match["subject"]  # In "bright draws a dark turn" the tile is dark's.
    kind = next((fork for fork in FORKS if match["kind"].startswith(fork)), match["kind"])
    return SaidDraw(COLOURS.index(colour) if colour else None, _KIND_WORDS.get(kind, kind))


def interpret(phrase: str, board: Callable[[], Board]) -> str | None:
    """The token that a phrase stands for. A draw that cannot be the coming one stays as it is, to be refused."""
    if said := said_draw(phrase):
        return _draw_token(said, board()) or phrase
    if match := _PLACEMENT.fullmatch(phrase.replace(" ", "")):
        end, shape = match.groups()
        return end + (
            "".join(sorted(shape, key="lsr".index)) if set(shape) <= set("lsr") else _SHAPE_WORDS.get(shape, shape)
        )
    return "end" if phrase == "pass" else None


def _draw_token(said: SaidDraw, board: Board) -> str | None:
    if board.draw is None or said.colour not in (None, board.draw.colour):
        return None
    pool = board.sides[board.draw.colour].pool
    kinds = [kind for kind in FORKS if pool[kind]] if said.kind == "fork" else [said.kind]
    return f"draw:{kinds[0]}" if len(kinds) == 1 else None
