"""The terms of Creepers' evaluation, and the weight of each measure in them.

The measures are taken in cext/games/creepers_evaluation.pxd, in this order. bench/fit_creepers.py fits the weights.
"""

TERMS = {
    "score": "the lead in points, which counts for more near the limit",
    "reach": "the tiles still to be placed in this turn, and the points, sticks and pierces within a few tiles",
    "live ends": "how many ends can grow, and the room in front of them",
    "hand": "the tiles held",
    "blocking threats": "ends that the other side can lead into an obstacle or off the board",
}

# A weight for each pace: waiting; acting with 1, 2, 3 or 4 tiles to come; about to take a patch.
WEIGHTS = {
    "score": (0.79, 0.79, 0.79, 0.79, 0.79, 0.79),
    "tempo": (0.23, 0.56, 0.86, 1.29, 1.73, 2.32),
    "first fork within reach": (2.09, 1.51, 1.50, 1.49, 1.49, 1.58),
    "best points 1 tile away": (0.42, 0.61, 0.63, 0.57, 0.75, 0.77),
    "best points 2 tiles away": (0.03, -0.02, 0.25, 0.32, 0.29, 0.29),
    "best points 3 tiles away": (0.03, -0.06, 0.00, 0.19, 0.29, 0.33),
    "best points 4 tiles away": (0.00, -0.09, -0.10, -0.03, 0.16, 0.15),
    "prizes within 4 tiles": (0.07, 0.01, 0.06, 0.02, -0.02, -0.09),
    "closeness of a first stick": (0.08, 0.02, 0.05, 0.05, 0.05, 0.12),
    "one stick held": (0.87, 0.97, 0.96, 0.96, 0.94, 1.06),
    "closeness of the second stick": (0.15, 0.09, 0.02, 0.00, -0.03, 0.16),
    "second stick within the turn": (0.74, 4.04, 4.01, 3.98, 3.96, 3.97),
    "pierces that fit": (1.64, 2.52, 2.51, 2.51, 2.52, 2.53),
    "pierce within the turn": (0.89, 1.39, 1.33, 1.24, 1.12, 0.97),
    "contact with the other vine": (-0.80, 0.26, 0.24, 0.20, 0.18, 0.20),
    "limit within the turn": (-0.08, 0.42, 0.47, 0.52, 0.07, 0.12),
    "last live end": (-1.84, -1.88, -1.91, -1.90, -1.82, -1.74),
    "two live ends": (-0.40, -0.45, -0.44, -0.46, -0.57, -0.49),
    "no open end": (-0.25, -2.46, -2.41, -2.25, -1.93, -1.58),
    "open ends": (0.03, -0.19, -0.04, 0.07, 0.08, 0.32),
    "room": (0.42, 0.30, 0.16, 0.11, 0.15, 0.16),
    "basic tiles": (0.06, 0.05, 0.10, 0.07, 0.05, 0.06),
    "no straight": (0.28, -0.27, -0.31, -0.23, -0.04, 0.16),
    "shortage of tiles": (-1.02, -0.42, -0.42, -0.44, -0.49, -0.57),
    "lifts": (1.18, 0.87, 0.80, 0.86, 1.09, 1.14),
    "pierces": (0.61, 0.53, 0.53, 0.55, 0.61, 0.67),
    "forks": (0.57, 0.49, 0.60, 0.68, 0.55, 0.41),
    "foreign tiles": (0.15, 0.35, 0.61, 0.80, 0.91, 0.61),
    "other colour has forked": (1.42, 0.70, 0.77, 0.89, 1.19, 1.81),
    "blocks within the turn": (0.28, 2.36, 2.33, 2.16, 1.55, 1.07),
    "blockable ends": (0.37, 0.16, 0.31, 0.63, 0.69, 1.04),
    "last ends can be led off": (2.71, 12.00, 12.00, 12.00, 12.00, 12.00),
}
