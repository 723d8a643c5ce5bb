"""Finds the positions that a command's arguments name."""

import os

from trellis import games
from trellis.fields import Field
from trellis.position import Position, from_document, load


def open_game(game: str | os.PathLike[str] | Position) -> Position:
    """The position that a GAME argument stands for: a game's start, or the position in a file."""
    if isinstance(game, Position):
        return game
    text = Field(os.fspath(game) if isinstance(game, os.PathLike) else game, "game").text()
    looks_like_path = text == "-" or "." in text or os.sep in text
    if text not in games.BUILT_IN and (looks_like_path or os.path.isfile(text)):  # noqa: PTH113
        return load(text)
    return from_document({"game": text})
