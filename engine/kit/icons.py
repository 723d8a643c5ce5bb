"""How pieces and dice look."""

import math
from collections.abc import Sequence

from trellis.kit.pieces import Piece
from trellis.rules.shapes import INK, ORIGIN, Shape, box, circle, group, line, path, text, upright

# The first six colours stay apart for the colour-blind, which is why the green leans to blue.
_NAMED_COLORS = {
    "white": "#fffdf7",
    "light": "#fffdf7",
    "black": "#35312c",
    "dark": "#35312c",
    "red": "#d2452f",
    "blue": "#2f6fc4",
    "green": "#2db38a",
    "yellow": "#f2c230",
    "orange": "#ee8a2a",
    "purple": "#8552b5",
}
NEUTRAL = "#8a8478"
_ALIKE = 60  # Colours whose channels are no farther apart than this are taken for one.
_BASE = "M-.3 .38H.3V.28Q.3 .22 .22 .22H-.22Q-.3 .22-.3 .28Z"
_CHESS = {
    "pawn": "M-.28 .36Q-.29 .17-.1 .08Q-.07-.02-.08-.06L-.16-.07Q-.15-.13-.08-.15A.135 .135 0 1 1 .08-.15"
    "Q.15-.13 .16-.07L.08-.06Q.07-.02 .1 .08Q.29 .17 .28 .36Z",
    "rook": f"M-.19 .22L-.15-.12L-.24-.19V-.36H-.14V-.28H-.05V-.36H.05V-.28H.14V-.36H.24V-.19L.15-.12L.19 .22Z{_BASE}",
    "knight": "M-.17 .22Q-.15 .06 0-.07Q-.1-.06-.2 .03Q-.3 .03-.32-.07L-.13-.29L-.11-.41L-.01-.32Q.29-.28 .24 .22Z"
    + _BASE,
    "bishop": "M-.13 .22L-.09 .08Q-.3-.08-.04-.29A.06 .06 0 1 1 .04-.29L.08-.25L-.01-.11L.03-.09L.12-.2Q.26-.04 .09 .08"
    f"L.13 .22Z{_BASE}",
    "queen": f"M-.21 .22L-.36-.24L-.18-.04L-.17-.35L-.06-.07L0-.41L.06-.07L.17-.35L.18-.04L.36-.24L.21 .22Z{_BASE}",
    "king": "M-.19 .22Q-.42-.04-.28-.15Q-.15-.22-.035-.1V-.25H-.11V-.32H-.035V-.42H.035V-.32H.11V-.25H.035V-.1"
    f"Q.15-.22 .28-.15Q.42-.04 .19 .22Z{_BASE}",
}
_PIPS = {1: [4], 2: [2, 6], 3: [2, 4, 6], 4: [0, 2, 6, 8], 5: [0, 2, 4, 6, 8], 6: [0, 2, 3, 5, 6, 8]}


def colors_of(players: Sequence[str], chosen: Sequence[str]) -> tuple[str, ...]:
    """The game's own colours, then those that the players' names say, then the first that are like none of those."""
    given = [*chosen[: len(players)], *(_NAMED_COLORS.get(name) for name in players[len(chosen) :])]
    taken = [_channels(color) for color in given if color]

    def is_taken(color: str) -> bool:
        return any(math.dist(_channels(color), other) <= _ALIKE for other in taken)

    spare = iter(sorted(dict.fromkeys(_NAMED_COLORS.values()), key=is_taken))
    return tuple(color or next(spare) for color in given)


def ink_on(fill: str) -> str:
    """A colour that can be read on another."""
    red, green, blue = _channels(fill)
    return INK if 3 * red + 6 * green + blue > 1400 else "#fffdf7"


def blend(color: str, other: str, share: float) -> str:
    """A colour with a share of another in it."""
    pairs = zip(_channels(color), _channels(other), strict=True)
    return "#" + bytes(round(one + share * (two - one)) for one, two in pairs).hex()


def _channels(color: str) -> bytes:
    """Red, green and blue. A colour that is not written as #rrggbb counts as white."""
    is_hex = len(color) == 7 and color[0] == "#" and set(color[1:].lower()) <= set("0123456789abcdef")
    return bytes.fromhex(color[1:] if is_hex else "ffffff")


def piece_icon(piece: Piece, pieces: Sequence[Piece], fill: str) -> Shape:
    if piece.icon:
        return piece.icon(fill, INK)
    owned = [one for one in pieces if not one.neutral]
    if piece.name in _CHESS and (piece == owned[0] if len(owned) == 1 else all(one.name in _CHESS for one in owned)):
        return upright(path(_CHESS[piece.name], fill, INK, 0.035))
    if piece.neutral and sum(one.neutral for one in pieces) == 1 and owned:
        cross = (line([(-0.14, -y), (0.14, y)], ink_on(fill), 0.07) for y in (-0.14, 0.14))
        return group(circle(ORIGIN, 0.32, fill, INK, 0.03), *cross)
    disc = circle(ORIGIN, 0.4, fill, INK, 0.035)
    return (
        disc if piece == pieces[0] else group(disc, text(ORIGIN, piece.letter.upper(), 0.44, ink_on(fill), bold=True))
    )


def die_icon(number: int) -> Shape:
    face = box(ORIGIN, (0.86, 0.86), "#fffdf7", INK, rounding=0.14)
    pips = [circle((0.24 * (at % 3 - 1), 0.24 * (at // 3 - 1)), 0.075, INK) for at in _PIPS.get(number, ())]
    return group(face, *(pips or [text(ORIGIN, str(number), 0.5, bold=True)]))
