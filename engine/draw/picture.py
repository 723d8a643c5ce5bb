"""Lays out a scene, its panels and a caption as one SVG or PNG picture."""

import os
import textwrap
from collections.abc import Iterable, Sequence
from importlib.util import find_spec
from pathlib import Path

from trellis.base.document import located
from trellis.base.errors import PositionError
from trellis.base.storage import write_atomically
from trellis.draw.marks import last_turn_highlights, scene_of, turn_marks
from trellis.rules.contract import Rules
from trellis.rules.narration import turn_words
from trellis.rules.position import Position, unwrap
from trellis.rules.scene import Panel, Scene
from trellis.rules.shapes import INK, Shape, box, circle, group, markup, place, text
from trellis.rules.wording import side_name, status, worth
from trellis.search.analysis import Analysis

# The layout, in pixels
_BOARD = 620  # Its longer side, unless that would make a cell larger than _CELL
_CELL = 84
_MARGIN = 14
_PANELS = 216
_ICON = 32
_TYPE = 15
_LINE = 24
_LETTER = 0.62  # The width of a character, over the size of its type

_PAPER, _MUTED = "#f7f4ed", "#6b6458"
_FONTS = "DejaVu Sans, Verdana, sans-serif"
_PNG_ZOOM = 2


def svg(position: Position, turn: Iterable[str] = ()) -> str:
    """A picture of a position, with the steps of `turn` as arrows."""
    return _picture(position, turn, [])


def notebook_svg(position: Position) -> str | None:
    """The picture that a notebook shows, or None for a game without a scene."""
    return svg(position) if scene_of(*unwrap(position)) else None


def save_picture(position: Position, path: str | os.PathLike[str], analysis: Analysis | None = None) -> None:
    """Write a position as .svg or .png, with an analysis's best turn as arrows and its value as a caption."""
    suffix = Path(path).suffix.lower()
    with located(os.fspath(path)):
        if suffix not in (".svg", ".png"):
            raise PositionError("a picture's name must end in .svg or .png")
    picture = _picture(position, analysis.turn, _verdict(position, analysis)) if analysis else svg(position)
    write_atomically(path, png(picture) if suffix == ".png" else picture.encode())


def png(picture: str) -> bytes:
    """An SVG picture as PNG. It is set in the fonts that come with matplotlib, so it needs none on the system."""
    import resvg_py

    package = find_spec("matplotlib")
    folder = Path(package.origin).parent / "mpl-data/fonts/ttf" if package and package.origin else None
    fonts = [str(font) for font in folder.glob("DejaVuSans*.ttf")] if folder else []
    return bytes(resvg_py.svg_to_bytes(picture, zoom=_PNG_ZOOM, font_files=fonts, skip_system_fonts=bool(fonts)))


def scene_svg(scene: Scene, caption: Sequence[str] = (), board: Shape | None = None) -> str:
    """A picture of any scene. `board` stands in for the scene's plain shape."""
    scale = min(_BOARD / max(scene.width, scene.height), _CELL)
    width, height = scene.width * scale, scene.height * scale
    shapes = [place((0, 0), board or scene.shape(), scale=scale)]
    if scene.panels:
        panels, depth = _panels(scene)
        shapes.append(place((width + _MARGIN, 0), panels))
        width, height = width + _MARGIN + _PANELS, max(height, depth)
    return _page(group(*shapes), width, height, caption)


def board_svg(rules: Rules, state: bytes) -> str:
    """The board alone, without paper, panels or a caption."""
    if scene := scene_of(rules, state):
        return _drawing(scene.width * _CELL, scene.height * _CELL, place((0, 0), scene.shape(), scale=_CELL))
    return _page(*_typeset(rules.diagram(state)), ())


def _picture(position: Position, turn: Iterable[str], remarks: list[str]) -> str:
    marks = turn_marks(position, turn)
    scene = scene_of(*unwrap(position))
    heading = status(position).capitalize() + (f" · {scene.note}" if scene and scene.note else "")
    if scene is None:
        return _page(*_typeset(str(position)), [heading, *remarks])
    return scene_svg(scene, [heading, *remarks], group(scene.shape(last_turn_highlights(position)), marks))


def _verdict(position: Position, analysis: Analysis) -> list[str]:
    if analysis.result is not None:
        return []
    player = analysis.player
    value = (
        f"Expected score of {side_name(position, player)}: {worth(position, player, analysis.value, analysis.exact)}"
    )
    value += ", exactly" * analysis.exact
    return [value, f"Best turn: {turn_words(position, analysis.turn)}"] if analysis.turn else [value]


def _page(content: Shape, width: float, height: float, caption: Sequence[str]) -> str:
    """The content on paper, over a caption whose first entry is bold."""
    width = max(width, 300)
    shapes = [content]
    height += _MARGIN / 2 * bool(caption)
    for index, entry in enumerate(caption):
        for words in textwrap.wrap(entry, int(width / (_TYPE * _LETTER))):
            shapes.append(text((0, height + _LINE / 2), words, _TYPE, bold=index == 0, anchor="start"))
            height += _LINE
    width, height = round(width + 2 * _MARGIN), round(height + 2 * _MARGIN)
    paper = box((width / 2, height / 2), (width, height), _PAPER, rounding=8)
    return _drawing(width, height, paper, place((_MARGIN, _MARGIN), *shapes))


def _drawing(width: float, height: float, *shapes: Shape) -> str:
    attributes: dict[str, str | float] = {
        "xmlns": "http://www.w3.org/2000/svg",
        "width": width,
        "height": height,
        "viewBox": f"0 0 {width} {height}",
        "font-family": _FONTS,
        "stroke-linecap": "round",
        "stroke-linejoin": "round",
        "role": "img",
    }
    return markup(Shape("svg", attributes, shapes))


def _panels(scene: Scene) -> tuple[Shape, float]:
    """The panels one under another, and their height."""
    shapes = []
    top = 0.0
    for panel in scene.panels:
        content, height = _panel(scene, panel)
        card = box((_PANELS / 2, height / 2), (_PANELS, height), "#ffffff", "#ddd6c8", 1, rounding=6)
        shapes.append(place((0, top), card, content))
        top += height + 8
    return group(*shapes), top - 8


def _panel(scene: Scene, panel: Panel) -> tuple[Shape, float]:
    padding = 10
    shapes = []
    if panel.player is not None:
        shapes.append(circle((padding + 5, 16), 5, scene.colors[panel.player], INK, 1))
    shapes.append(text((padding + 16 * len(shapes), 16), panel.title, 12, _MUTED, bold=True, anchor="start"))
    x, y = float(padding), 28.0
    for item in panel.items:
        icon = _ICON + 3 * bool(item.text) if item.icon else 0
        width = icon + len(item.text) * 13 * _LETTER
        if x > padding and x + width > _PANELS - padding:
            x, y = padding, y + _ICON + 4
        if item.icon:
            shapes.append(place((x + _ICON / 2, y + _ICON / 2), item.icon, scale=_ICON))
        if item.text:
            shapes.append(text((x + icon, y + _ICON / 2), item.text, 13, anchor="start"))
        x += width + 7
    return group(*shapes), y + (_ICON + padding if panel.items else 4)


def _typeset(diagram: str) -> tuple[Shape, float, float]:
    """A text diagram in a fixed-width font, with its width and height."""
    rows = diagram.expandtabs().splitlines()
    lines = (text((0, (index + 0.5) * _LINE), row, _TYPE + 3, anchor="start") for index, row in enumerate(rows))
    width = max(map(len, rows), default=0) * (_TYPE + 3) * _LETTER
    style = {"font-family": "DejaVu Sans Mono, monospace", "xml:space": "preserve"}
    return Shape("g", style, tuple(lines)), width, len(rows) * _LINE
