"""The shapes that scenes are made of. x grows to the right and y downwards; a cell is about 1 wide.

Every shape takes a `fill` and a `stroke`, which are SVG colours, and the `width` of that stroke.
"""

from collections.abc import Iterable, Iterator, Mapping
from html import escape
from typing import NamedTuple

from trellis.base.errors import printable

Point = tuple[float, float]

ORIGIN: Point = (0, 0)
INK = "#26221c"
_FONT_UNITS = 100  # Text is set at this size and scaled down, as renderers round tiny font sizes.


class Shape(NamedTuple):
    """One SVG element. As JSON it is a list of these three."""

    tag: str
    attributes: Mapping[str, str | float]
    content: "tuple[Shape, ...] | str" = ()


def circle(center: Point, radius: float, fill: str = "none", stroke: str = "none", width: float = 0.04) -> Shape:
    return _painted("circle", {"cx": center[0], "cy": center[1], "r": radius}, fill, stroke, width)


def box(
    center: Point,
    size: Point,
    fill: str = "none",
    stroke: str = "none",
    width: float = 0.04,
    *,
    rounding: float = 0,
) -> Shape:
    """A rectangle whose `size` is its width and height."""
    corner = {"x": center[0] - size[0] / 2, "y": center[1] - size[1] / 2}
    return _painted("rect", corner | {"width": size[0], "height": size[1], "rx": rounding}, fill, stroke, width)


def polygon(points: Iterable[Point], fill: str = "none", stroke: str = "none", width: float = 0.04) -> Shape:
    return path(f"{_through(points)}Z", fill, stroke, width)


def line(points: Iterable[Point], stroke: str = INK, width: float = 0.04) -> Shape:
    return path(_through(points), "none", stroke, width)


def path(outline: str, fill: str = "none", stroke: str = "none", width: float = 0.04) -> Shape:
    """Any outline, in the language of an SVG path's `d`."""
    return _painted("path", {"d": outline}, fill, stroke, width)


def text(
    center: Point, words: str, size: float = 0.3, fill: str = INK, *, bold: bool = False, anchor: str = "middle"
) -> Shape:
    """One line of text. With `anchor` "start" or "end", `center` is the middle of that edge."""
    style: dict[str, str | float] = {"y": 0.35 * _FONT_UNITS, "font-size": _FONT_UNITS, "text-anchor": anchor}
    style |= {"fill": fill, "font-weight": "bold" if bold else "normal"}
    return place(center, upright(Shape("text", style, printable(words))), scale=size / _FONT_UNITS)


def group(*shapes: Shape, opacity: float = 1) -> Shape:
    """Several shapes as one, the first at the bottom."""
    return Shape("g", {} if opacity == 1 else {"opacity": opacity}, shapes)


def place(center: Point, *shapes: Shape, scale: float = 1, angle: float = 0) -> Shape:
    """Shapes that were drawn around the origin, moved to `center` and turned clockwise by `angle` degrees."""
    transform = f"translate({center[0]:.5g} {center[1]:.5g})"
    transform += f" rotate({angle:.4g})" * (angle != 0) + f" scale({scale:.5g})" * (scale != 1)
    return Shape("g", {"transform": transform}, shapes)


def upright(*shapes: Shape) -> Shape:
    """Shapes around the origin that stay the right way up when the web board is turned round."""
    return Shape("g", {"class": "upright"}, shapes)


def markup(shape: Shape) -> str:
    """The shape as SVG text."""
    return "".join(_pieces(shape))


def _pieces(shape: Shape) -> Iterator[str]:
    yield f"<{shape.tag}"
    for name, value in shape.attributes.items():
        yield f' {name}="{escape(value) if isinstance(value, str) else format(value, "g")}"'
    if not shape.content:
        yield "/>"
        return
    yield ">"
    if isinstance(shape.content, str):
        yield escape(shape.content)
    else:
        for child in shape.content:
            yield from _pieces(child)
    yield f"</{shape.tag}>"


def _painted(tag: str, geometry: Mapping[str, str | float], fill: str, stroke: str, width: float) -> Shape:
    attributes = {name: value if isinstance(value, str) else round(value, 3) for name, value in geometry.items()}
    attributes["fill"] = fill
    if stroke != "none":
        attributes |= {"stroke": stroke, "stroke-width": round(width, 3)}
    return Shape(tag, attributes)


def _through(points: Iterable[Point]) -> str:
    return "M" + "L".join(f"{round(x, 3):g} {round(y, 3):g}" for x, y in points)
