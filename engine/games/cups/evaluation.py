"""The terms of the evaluation of CUPS, and their weights. cext/games/cups_evaluation.pxd measures them.

The weights are a logistic regression on the exact values of the 2x5 and 2x6 grids, and on guided playouts for others.
"""

from collections.abc import Mapping
from math import log
from typing import Any

from trellis.games.cups.board import CUPS

TERMS = {
    "grid": "what the size of the grid and the options are worth",
    "breakthrough": "the chance that a row's foremost zombie wins every fight in its way",
    "front": "how few fights the best placed zombie needs, and zombies that wait on a final square",
    "followers": "zombies that can take over from the foremost one",
    "planted": "how much of the grid the plants have filled",
    "supply": "the plants' stash against the squares still to fill",
    "horde": "the zombies that are left, on the grid and in the stash",
    "tempo": "whose turn it is",
    "fight": "what the two ends of a pending fight change",
}

_NAMES = ("safety", "progress", "waiting", "support", "followers", "planted", "supply", "scarcity", "horde", "tempo")
# By whether the plants can fill the grid, and by the rules. With planting `ahead` the goal hardly matters.
# fmt: off
_FITTED = {
    #                     base   columns rows   then the weights in the order of _NAMES
    (True, "clear_row"):  (-5.29, 4.17, -0.82,  0.86, -1.06, -0.13, -1.38, -1.21, 4.61, 2.75, 0.74, -0.02, -0.41),
    (True, "reach_end"):  (-1.28, 1.40, -0.71,  1.23, -1.66,  0.00, -0.49, -0.84, 2.31, 0.64, 0.46,  0.00, -0.14),
    (True, "ahead"):      (-1.02, 0.09,  0.60,  0.94, -1.94,  0.00, -0.14, -0.49, 1.71, 0.19, 1.35,  0.00, -0.09),
    (False, "clear_row"): (+3.92, 0.85, -2.01,  0.63, -1.34, -0.91, -0.86,  0.00, 0.00, 0.88, 0.12, -0.55, -0.02),
    (False, "reach_end"): (+2.28, 1.78, -1.53,  0.70, -1.73,  0.00, -0.70, -0.73, 0.00, 0.00, 0.00, -0.84,  0.00),
    (False, "ahead"):     (+2.50, 1.54, -0.75,  0.00, -2.55,  0.00, -1.13, -0.10, 0.13, 0.70, 0.00, -1.66,  0.00),
}
# fmt: on


def weights(options: Mapping[str, Any]) -> dict[str, float]:
    rows, columns = options["rows"], options["columns"]
    rules = "ahead" if options["planting"] == "ahead" else options["goal"]
    base, by_columns, by_rows, *rest = _FITTED[rows * (columns - 1) <= CUPS, rules]
    return dict(zip(_NAMES, rest, strict=True), grid=base + by_columns * log(columns) + by_rows * log(rows))
