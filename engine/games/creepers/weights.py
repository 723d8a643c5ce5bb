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
    "score": (1.0, 1.0, 1.0, 1.0, 1.0, 1.0),
    "tempo": (0.0, 0.5, 1.0, 1.5, 2.0, 2.0),
    "first fork within reach": (1.5, 1.5, 1.5, 1.5, 1.5, 1.5),
    "best points 1 tile away": (0.5, 0.5, 0.5, 0.5, 0.5, 0.5),
    "best points 2 tiles away": (0.3, 0.2, 0.4, 0.4, 0.4, 0.4),
    "best points 3 tiles away": (0.2, 0.1, 0.15, 0.3, 0.3, 0.3),
    "best points 4 tiles away": (0.1, 0.1, 0.1, 0.1, 0.2, 0.2),
    "prizes within 4 tiles": (0.1, 0.1, 0.1, 0.1, 0.1, 0.1),
    "closeness of a first stick": (0.1, 0.1, 0.1, 0.1, 0.1, 0.1),
    "one stick held": (1.5, 1.5, 1.5, 1.5, 1.5, 1.5),
    "closeness of the second stick": (0.3, 0.3, 0.3, 0.3, 0.3, 0.3),
    "second stick within the turn": (1.0, 4.0, 4.0, 4.0, 4.0, 4.0),
    "pierces that fit": (1.5, 2.5, 2.5, 2.5, 2.5, 2.5),
    "pierce within the turn": (1.5, 1.5, 1.5, 1.5, 1.5, 1.5),
    "contact with the other vine": (0.3, 0.3, 0.3, 0.3, 0.3, 0.3),
    "limit within the turn": (0.2, 0.5, 0.5, 0.5, 0.5, 0.5),
    "last live end": (-2.0, -2.0, -2.0, -2.0, -2.0, -2.0),
    "two live ends": (-0.5, -0.5, -0.5, -0.5, -0.5, -0.5),
    "no open end": (-3.0, -3.0, -3.0, -3.0, -3.0, -3.0),
    "open ends": (0.3, 0.3, 0.3, 0.3, 0.3, 0.3),
    "room": (0.1, 0.1, 0.1, 0.1, 0.1, 0.1),
    "basic tiles": (0.15, 0.15, 0.15, 0.15, 0.15, 0.15),
    "no straight": (-0.1, -0.1, -0.1, -0.1, -0.1, -0.1),
    "shortage of tiles": (-0.4, -0.4, -0.4, -0.4, -0.4, -0.4),
    "lifts": (0.6, 0.6, 0.6, 0.6, 0.6, 0.6),
    "pierces": (1.0, 1.0, 1.0, 1.0, 1.0, 1.0),
    "forks": (0.5, 0.5, 0.5, 0.5, 0.5, 0.5),
    "foreign tiles": (0.5, 0.5, 0.5, 0.5, 0.5, 0.5),
    "other colour has forked": (1.0, 1.0, 1.0, 1.0, 1.0, 1.0),
    "blocks within the turn": (1.5, 2.5, 2.5, 2.5, 2.5, 2.5),
    "blockable ends": (0.3, 0.3, 0.3, 0.3, 0.3, 0.3),
    "last ends can be led off": (3.0, 12.0, 12.0, 12.0, 12.0, 12.0),
}
