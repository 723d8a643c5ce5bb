"""The usual way to write a move: `e4`, `q@e4`, `a2-a3`, `a2xb3`, `a5-a6=q`, `xg11`, `pass`, `take:3`, `roll:5-2`."""

import re

from trellis.kit.moves import Move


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
