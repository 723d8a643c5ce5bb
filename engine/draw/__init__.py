"""Pictures of positions. A game describes one as a `Scene`; SVG, PNG and the web board are drawn from that."""

from trellis.draw.picture import notebook_svg, save_picture, svg
from trellis.rules import editor, scene, shapes  # noqa: F401 - see base/former_names.py
from trellis.rules.editor import ERASER, Editor, Setting, Tool
from trellis.rules.scene import DISC, HEXAGON, SQUARE, Cell, Item, Panel, Scene, Step
from trellis.rules.shapes import INK, ORIGIN, Shape, box, circle, group, line, path, place, polygon, text, upright

__all__ = [
    "DISC", "ERASER", "HEXAGON", "INK", "ORIGIN", "SQUARE", "Cell", "Editor", "Item", "Panel", "Scene", "Setting",
    "Shape", "Step", "Tool", "box", "circle", "group", "line", "notebook_svg", "path", "place", "polygon",
    "save_picture", "svg", "text", "upright",
]  # fmt: skip
