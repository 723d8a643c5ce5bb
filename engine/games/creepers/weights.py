"""The terms of Creepers' evaluation, and the weight of each measure in them.

The measures are taken in cext/games/creepers/evaluation.pxd, in this order. bench/fit_creepers.py fits the weights.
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
    "score": (0.73, 0.73, 0.73, 0.73, 0.73, 0.73),
    "tempo": (0.54, 0.68, 0.92, 1.25, 1.61, 1.98),
    "first fork within reach": (1.84, 1.80, 1.79, 1.77, 1.70, 1.71),
    "best points 1 tile away": (0.62, 0.75, 0.77, 0.82, 0.79, 0.84),
    "best points 2 tiles away": (0.19, 0.11, 0.39, 0.32, 0.33, 0.31),
    "best points 3 tiles away": (0.03, 0.00, 0.02, 0.15, 0.13, 0.15),
    "best points 4 tiles away": (0.02, -0.11, -0.05, -0.03, 0.12, 0.11),
    "prizes within 4 tiles": (0.01, 0.12, 0.11, 0.11, 0.07, 0.00),
    "closeness of a first stick": (0.04, 0.01, 0.00, 0.00, 0.05, 0.08),
    "one stick held": (0.64, 0.62, 0.65, 0.70, 0.74, 0.75),
    "closeness of the second stick": (-0.02, 0.07, -0.01, -0.01, 0.04, 0.08),
    "second stick within the turn": (1.84, 3.10, 3.42, 3.62, 3.74, 3.79),
    "pierces that fit": (2.02, 2.36, 2.45, 2.53, 2.63, 2.67),
    "pierce within the turn": (0.56, 0.80, 0.81, 0.73, 0.58, 0.49),
    "contact with the other vine": (-0.73, -0.29, -0.22, -0.21, -0.23, -0.22),
    "limit within the turn": (0.05, 0.54, 0.60, 0.61, 0.24, 0.43),
    "last live end": (-1.82, -1.71, -1.65, -1.65, -1.72, -1.75),
    "two live ends": (-0.59, -0.62, -0.58, -0.57, -0.64, -0.63),
    "no open end": (0.12, -0.90, -1.13, -1.13, -0.97, -0.77),
    "open ends": (-0.09, -0.34, -0.23, -0.13, -0.09, 0.02),
    "room": (0.35, 0.28, 0.23, 0.20, 0.17, 0.19),
    "basic tiles": (0.01, 0.01, 0.01, 0.02, 0.00, 0.03),
    "no straight": (-0.03, -0.32, -0.32, -0.26, -0.20, -0.02),
    "shortage of tiles": (-0.40, -0.41, -0.41, -0.40, -0.40, -0.37),
    "lifts": (1.73, 1.49, 1.39, 1.35, 1.37, 1.38),
    "pierces": (0.52, 0.35, 0.34, 0.33, 0.38, 0.42),
    "forks": (0.49, 0.45, 0.54, 0.57, 0.55, 0.53),
    "foreign tiles": (0.37, 0.47, 0.64, 0.63, 0.61, 0.38),
    "other colour has forked": (1.12, 0.86, 0.89, 1.06, 1.34, 1.75),
    "blocks within the turn": (0.31, 1.44, 1.61, 1.59, 1.36, 1.18),
    "blockable ends": (-0.07, 0.27, 0.34, 0.48, 0.53, 0.55),
    "last ends can be led off": (7.15, 9.67, 10.40, 10.87, 11.14, 11.27),
}
