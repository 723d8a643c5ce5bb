"""The tokens of CUPS: how they are written, what plain words stand for, and which rule a wrong one breaks."""

import re
from collections.abc import Mapping
from typing import Any

from trellis.games.cups.board import ROW_NAMES, Board, Square

# The core's moves. A number below ADVANCE places a plant; ADVANCE plus a square sends a zombie there.
ADVANCE, EARN = 96, 192
_NAMED = ("earn", "pass", "roll:zombie", "roll:plant", "roll:tie")
ROLLS = _NAMED[2:]

_SQUARE = r"([a-z]\d{1,3})"
_PLACING = re.compile(rf"([pz])@{_SQUARE}", re.ASCII)
_WALKING = re.compile(rf"{_SQUARE}([-x]){_SQUARE}", re.ASCII)
_SAID_PLACING = re.compile(rf"(?:(p)(?:lant)?|(z)(?:ombie)?) ?(?:@|on|at)? ?{_SQUARE}", re.ASCII)
_SAID_TIE = re.compile(r"(?:roll(?:ed)? )?(?:a )?(?:tied?|draw)")
_SAID_WINNER = re.compile(r"(?:the )?(zombie|plant)s? (?:wins?|won|(loses?|lost|dies?|died))(?: the fight)?")
_SAID_DIE = r"(z|zombie|p|plant)(?: rolls| rolled)? ?(\d{1,4})"
_SAID_DICE = re.compile(rf"{_SAID_DIE} (?:and )?{_SAID_DIE}", re.ASCII)
_ONE_FACE = re.compile(r"roll:\d+")


def token(plants: int, move: int) -> str:
    """How a move is written when the plants stand on this bitboard."""
    if move >= EARN:
        return _NAMED[move - EARN]
    square = Square.numbered(move % ADVANCE)
    if move < ADVANCE:
        return f"p@{square}"
    if square.column == 0:
        return f"z@{square}"
    return f"{square.behind}{'x' if plants & square.bit else '-'}{square}"


def kind(plants: int, move: int) -> str:
    if move >= EARN:
        return _NAMED[move - EARN].partition(":")[0]
    square = Square.numbered(move % ADVANCE)
    return "place" if move < ADVANCE or square.column == 0 else "fight" if plants & square.bit else "step"


def interpret(phrase: str, die: int) -> str | None:
    """Reads `tie`, `zombie wins`, `the plant lost`, `zombie 5 plant 2`, `plant on a3` and the like."""
    if (said := _SAID_DICE.fullmatch(phrase)) and said[1][0] != said[3][0]:
        return _outcome({said[1][0]: int(said[2]), said[3][0]: int(said[4])}, die)
    if _SAID_TIE.fullmatch(phrase):
        return "roll:tie"
    if said := _SAID_WINNER.fullmatch(phrase):
        return "roll:zombie" if (said[1] == "zombie") != bool(said[2]) else "roll:plant"
    if phrase in ("roll zombie", "roll plant"):
        return phrase.replace(" ", ":")
    if said := _SAID_PLACING.fullmatch(phrase):
        return f"{said[1] or said[2]}@{said[3]}"
    return None


def _outcome(faces: dict[str, int], die: int) -> str:
    for face in faces.values():
        if not 1 <= face <= die:
            return f"roll:{face}"
    return "roll:tie" if faces["z"] == faces["p"] else "roll:zombie" if faces["z"] > faces["p"] else "roll:plant"


def why_illegal(board: Board, mover: str, options: Mapping[str, Any], token: str) -> str:
    if board.fight and _ONE_FACE.fullmatch(token):
        return f"a die shows 1 to {options['die']}, and a roll names both, as in 'zombie 2 plant 1'"
    if board.fight:
        return f"the fight for {board.fight} needs its roll first (zombie wins, plant wins or tie)"
    if token in ROLLS:
        return "dice are rolled only in a fight"
    if token == "pass":
        return f"the {mover} may pass only when they have no other action"
    if token == "earn":
        return (
            "the plants' graveyard is empty" if mover == "plants" else "it is the zombies' turn, and they cannot earn"
        )
    placing, walking = _PLACING.fullmatch(token), _WALKING.fullmatch(token)
    names = [placing[2]] if placing else [walking[1], walking[3]] if walking else []
    if not names:
        return "the plants write p@a3 or earn, and the zombies z@a1, a1-a2 or a1xa2"
    if (placing[1] if placing else "z") != mover[0]:
        return f"it is the {mover}' turn" + (", and plants do not move" if walking else "")
    squares = [Square(ROW_NAMES.find(name[0]), int(name[1:]) - 1) for name in names]
    for name, square in zip(names, squares, strict=True):
        if not (0 <= square.row < board.rows and 0 <= square.column < board.columns and name == str(square)):
            return f"{name} is not on the grid, which ends at {Square(board.rows - 1, board.columns - 1)}"
    ahead = options["planting"] == "ahead"
    return _why_not_placed(board, mover, ahead, squares[0]) if placing else _why_not_moved(board, *squares)


def _why_not_placed(board: Board, mover: str, ahead: bool, square: Square) -> str:
    if not board.stash[mover]:
        return f"the {mover}' stash is empty"
    if board.at(square) != ".":
        return f"{square} already holds a {'plant' if board.at(square) == 'P' else 'zombie'}"
    if mover == "zombies":
        return "a zombie is placed in column 1"
    soil = [free for free in board.squares(".") if not (ahead and "Z" in board.grid[free.row][free.column :])]
    if square not in soil:
        return f"with planting 'ahead', no plant goes behind a zombie, and {square} is behind one"
    free = next(free for free in soil if free.column)
    return f"a plant goes in column 1 only when no other square is open, and {free} is"


def _why_not_moved(board: Board, origin: Square, target: Square) -> str:
    if board.at(origin) != "Z":
        return f"there is no zombie on {origin}"
    if target.behind != origin:
        return "a zombie goes one square forward, in its own row"
    if board.at(target) == "Z":
        return f"{target} already holds a zombie"
    if board.at(target) == "P":
        return f"{target} holds a plant, so the move is a fight, {origin}x{target}"
    return f"there is no plant on {target} to fight"
