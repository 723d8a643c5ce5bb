"""Pictures of positions. A game describes one as a `Scene`; SVG, PNG and the web board are drawn from that."""

from trellis.draw.picture import notebook_svg, save_picture, svg
from trellis.draw.scene import Scene

__all__ = ["Scene", "notebook_svg", "save_picture", "svg"]
