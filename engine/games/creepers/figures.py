"""What Creepers' pictures are made of, each drawn around the origin: the garden's elements, vines and stones."""

from functools import cache

from trellis.games.creepers.garden import GROUNDS
from trellis.games.creepers.notation import LOWER, UPPER
from trellis.rules.shapes import INK, ORIGIN, Shape, box, circle, group, line, path, place, polygon, text

VINES = ("#eefa8f", "#17492b")
_OUTLINES = ("#46560f", "#061c0f")
_VEINS = ("#6f8420", "#a9dcb4")
_WOOD, _DARK_WOOD = "#c8965a", "#6b4520"
GRASS = ("#a9c78e", "#a1c085")
FILLS = {"#": "#b5aa9c", "G": "#d5ecee", "~": "#6db6e3"}

# A tile is entered from below. These lead from there to each exit.
_STEMS = {"s": "M0 .505V-.505", "l": "M0 .505V.5A.5 .5 0 0 0-.505 0", "r": "M0 .505V.5A.5 .5 0 0 1 .505 0"}
_LEAF = "M0 0Q.03-.17 .24-.17Q.2 .04 0 0Z"
_LEAVES = {"s": ((0.08, 0.02), -10), "l": ((-0.08, 0.1), -5), "r": ((0.08, 0.1), -105)}  # Where, and at what angle


def _flower(petals: int, length: float, fill: str, outline: str) -> Shape:
    petal = path(f"M0 0C{-length}-.36 {length}-.36 0 0Z", fill, outline, 0.02)
    blossom = (place(ORIGIN, petal, angle=360 * number / petals, scale=1.2) for number in range(petals))
    return group(*blossom, circle(ORIGIN, 0.07, "#f7c72e", outline, 0.02))


def _stick(colour: int) -> Shape:
    flag = polygon([(-0.24, -0.38), (0.14, -0.24), (-0.24, -0.08)], VINES[colour], _OUTLINES[colour], 0.03)
    plot = box(ORIGIN, (0.88, 0.88), stroke=VINES[colour], width=0.06, rounding=0.16)
    return group(plot, line([(-0.24, 0.34), (-0.24, -0.38)], _DARK_WOOD, 0.07), flag)


def _bench(*more: Shape) -> Shape:
    return group(*more, *(box((0, y), (1, 0.15), _WOOD, _DARK_WOOD, 0.02) for y in (-0.19, 0, 0.19)))


_ELEMENTS = {
    "#": path("M-.48-.17H.48M-.48 .17H.48M0-.48V-.17M-.25-.17V.17M.25-.17V.17M0 .17V.48", stroke="#7d7264"),
    "G": group(
        box(ORIGIN, (0.94, 0.94), stroke="#5f9aa1", width=0.05),
        path("M0-.46V.46M-.46 0H.46M-.35 .32l.17-.17M-.35-.16l.17-.17M.13 .32l.17-.17", stroke="#86b9bf", width=0.035),
    ),
    "1": _stick(0),
    "2": _stick(1),
    "L": path("M-.18 .4V-.4M.12 .4V-.4M-.18-.26H.12M-.18-.08H.12M-.18 .1H.12M-.18 .28H.12", "none", _DARK_WOOD, 0.065),
    "~": path("M-.34-.05q.09-.1 .17 0t.17 0M-.05 .24q.09-.1 .17 0t.17 0", stroke="#e2f3fd"),
    "=": _bench(),
    "E": _bench(box(ORIGIN, (0.24, 0.74), _DARK_WOOD, rounding=0.05)),
    "R": _flower(4, 0.36, "#d6362b", "#7c140d"),
    "W": _flower(9, 0.17, "#ffffff", "#7f8a78"),
    "B": _flower(6, 0.25, "#3d63dd", "#15297a"),
}


def element(letter: str) -> Shape:
    """What stands on a field of the garden."""
    return _ELEMENTS.get(letter, group())


def worth(letter: str) -> Shape:
    """A field's points, in the corner where no vine hides them."""
    points = GROUNDS[letter].points
    if not points:
        return group()
    label = text(ORIGIN, f"{points:+}".replace("-", "−"), 0.21, INK, bold=True)
    return place((0.29, -0.35), group(box(ORIGIN, (0.38, 0.25), "#ffffff", rounding=0.1), opacity=0.88), label)


@cache
def vine(colour: int, shape: str, heading: int = 0, level: int = LOWER) -> Shape:
    """A tile. One on the upper level is slimmer and lies on a wooden frame, so that the lower one shows beneath it."""
    fill, outline = VINES[colour], _OUTLINES[colour]
    bends = {"lift": "", "pierce": "s"}.get(shape, shape)
    stems = "".join(_STEMS[bend] for bend in bends) or "M0 .505V-.505M-.505 0H.505"
    width = 0.14 if level == UPPER else 0.22
    parts = [_FRAME] if level == UPPER else []
    if shape in _LEAVES:
        parts.append(place(_LEAVES[shape][0], path(_LEAF, fill, outline, 0.025), angle=_LEAVES[shape][1]))
    stalk = path(stems, stroke=outline, width=width + 0.07), path(stems, stroke=fill, width=width)
    parts.append(Shape("g", {"stroke-linecap": "butt"}, stalk))
    if shape == "lift":
        steps = path("M-.1 .01L0-.09 .1 .01M-.1 .13L0 .03 .1 .13", stroke=_VEINS[colour], width=0.045)
        parts += circle(ORIGIN, 0.23, fill, outline, 0.035), steps
    elif shape == "pierce":
        parts.append(polygon([(0, -0.36), (0.26, 0.14), (0, 0.03), (-0.26, 0.14)], fill, outline, 0.035))
    parts.append(path("M-.045 .44L0 .38 .045 .44", stroke=_VEINS[colour], width=0.03))
    return place(ORIGIN, *parts, angle=90 * heading)


_FRAME = group(
    group(box(ORIGIN, (0.8, 0.8), "#fff6e0", INK, 0.14, rounding=0.06), opacity=0.38),
    box(ORIGIN, (0.78, 0.78), stroke=_DARK_WOOD, width=0.085, rounding=0.06),
    box(ORIGIN, (0.78, 0.78), stroke="#e9be82", width=0.045, rounding=0.06),
)


def bud(colour: int, heading: int, level: int, live: bool) -> Shape:
    """An end, on the field that it points into: a tip if it can grow, and a stump if it cannot."""
    half = 0.105 if level == UPPER else 0.145
    tip = f"M{-half} .5Q{-half} .36 0 .22Q{half} .36 {half} .5" if live else f"M{-half} .5V.43H{half}V.5"
    return place(ORIGIN, path(tip, VINES[colour], _OUTLINES[colour], 0.03), angle=90 * heading)


def root(colour: int, heading: int) -> Shape:
    """A start point, just behind its start field."""
    pot = path("M-.27 .53H.27L.2 .82H-.2Z", VINES[colour], _VEINS[colour], 0.04)
    return place(ORIGIN, pot, angle=90 * heading)


def stone(colour: int) -> Shape:
    pebble = path("M-.3 .1Q-.34-.2-.06-.27Q.28-.31 .32 0Q.33 .27 0 .27Q-.26 .28-.3 .1Z", VINES[colour], INK, 0.045)
    return group(pebble, path("M-.18-.04Q-.16-.15-.04-.17", stroke=_VEINS[colour], width=0.045))


def face_down(colour: int) -> Shape:
    back = box(ORIGIN, (0.86, 0.86), VINES[colour], _OUTLINES[colour], rounding=0.12)
    return group(back, text(ORIGIN, "?", 0.5, _VEINS[colour], bold=True))
