"""What a net sees of a kit game's cells."""

from typing import TYPE_CHECKING

from trellis.base.errors import PositionError
from trellis.kit import hooks

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

    from trellis.rules.position import Position


def planes(position: "Position") -> "dict[str, NDArray[np.bool_]]":
    """Each plane by its name, with the rows and columns of the picture. All are empty in a finished game."""
    import numpy as np

    from trellis.kit.rules import KitRules
    from trellis.rules.position import unwrap

    rules, state = unwrap(position)
    if not isinstance(rules, KitRules):
        raise PositionError(f"{rules.name} is not written with the kit, so it has no planes")
    layout, interpreter = rules.layout, rules.interpreter
    own = (f"plane {number + 1}" for number in range(interpreter.outline.piece_planes))
    pieces = own if rules.game.overrides("planes") else layout.sorts()
    names = [*hooks.plane_names(layout), *pieces, *hooks.derived_plane_names(layout)]
    bits = np.unpackbits(np.frombuffer(rules.core.features_of(state), np.uint8), bitorder="little").astype(np.bool_)
    table = np.array([[cell.bit if cell else -1 for cell in row] for row in layout.grid.table])
    return {name: bits[64 * interpreter.words * index + table] & (table >= 0) for index, name in enumerate(names)}
