"""Turns a plot that holds users' text into a picture."""

import io
import warnings
from typing import Any

from matplotlib import font_manager, rc_context
from matplotlib.figure import Figure
from matplotlib.text import Text


def render(figure: Figure, kind: str, **keywords: Any) -> bytes:
    """The figure as a `png`, `svg` or `pdf` file, with the keywords of `savefig`.

    Characters that matplotlib's font lacks are set in an installed font. If there is none, an SVG leaves its text to
    the viewer's fonts, and the others show boxes.
    """
    complete = [_choose_fonts(text) for text in figure.findobj(Text) if not text.get_text().isascii()]
    picture = io.BytesIO()
    style: Any = {"svg.hashsalt": "trellis", "svg.fonttype": "path" if all(complete) else "none"}
    with rc_context(style), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing from|Matplotlib currently does not support")
        figure.savefig(picture, format=kind, **keywords)
    return picture.getvalue()


def _choose_fonts(text: Text) -> bool:
    """Add fonts to a text until each of its characters has one, and say whether that came about."""
    missing = _lacking(font_manager.findfont(text.get_fontproperties()), set(text.get_text()))
    for font in sorted(font_manager.fontManager.ttflist, key=lambda font: font.name):
        usable = (font.style, font.weight) == ("normal", 400) and not font.name.startswith("Last Resort")
        if missing and usable and (left := _lacking(font.fname, missing)) != missing:
            text.set_fontfamily([*text.get_fontfamily(), font.name])
            missing = left
    return not missing


def _lacking(file: str, characters: set[str]) -> set[str]:
    try:
        font = font_manager.get_font(file)
    except (OSError, RuntimeError):  # Removed since matplotlib listed it
        return characters
    return {character for character in characters if not font.get_char_index(ord(character))}
