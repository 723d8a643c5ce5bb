"""The terms of the evaluation of CUPS, and their weights. cext/games/cups/evaluation.pxd measures them.

The weights are a logistic regression on exact values for the 2x5 and 2x6 grids, and on self-play for larger ones.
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
    #                       base  columns rows  then the weights in the order of _NAMES
    (True, "clear_row"):  (-7.02,  5.28, -0.98,  0.20, -1.30, -0.21, -1.35, -1.67,  3.78,  2.52,  1.34,  0.00, -0.39),
    (True, "reach_end"):  (-1.62,  1.65, -0.79,  1.45, -1.44,  0.00,  0.00, -0.89,  1.76,  0.66,  0.53,  0.00, -0.09),
    (True, "ahead"):      ( 1.06, -0.84,  0.18,  1.68, -1.65,  0.00,  0.00, -0.24,  1.32,  0.03,  1.45,  0.00, -0.07),
    (False, "clear_row"): ( 4.54,  0.49, -2.13,  0.21,  0.00, -0.69, -1.27,  0.00,  0.00,  0.56,  0.00, -0.64,  0.00),
    (False, "reach_end"): ( 0.82,  2.43, -1.53,  0.24, -1.38,  0.00, -0.83, -1.01,  0.00,  0.00,  0.00, -1.01,  0.00),
    (False, "ahead"):     ( 1.00,  2.06, -0.57,  0.00, -2.64,  0.00, -0.52, -0.69,  0.00,  1.16,  0.00, -1.80, -0.02),
}
# fmt: on


def weights(options: Mapping[str, Any]) -> dict[str, float]:
    rows, columns = options["rows"], options["columns"]
    rules = "ahead" if options["planting"] == "ahead" else options["goal"]
    base, by_columns, by_rows, *rest = _FITTED[rows * (columns - 1) <= CUPS, rules]
    return dict(zip(_NAMES, rest, strict=True), grid=base + by_columns * log(columns) + by_rows * log(rows))
