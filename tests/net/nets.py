"""Nets with random parameters, which need no training."""

import math

import numpy as np

import trellis
from trellis.cext.net import network
from trellis.net import weights_file
from trellis.rules.position import unwrap


def rules_of(game, **options):
    return unwrap(trellis.load({"game": game, "options": options}))[0]


def random_weights(rules, width=64, rows=13, seed=0):
    size = sum(map(math.prod, network.shapes(rules.core, width, rows).values()))
    parameters = np.random.default_rng(seed).integers(-150, 200, size, np.int16)
    return weights_file.Weights(weights_file.new_header(rules, "random"), width, rows, parameters.tobytes())


def saved(path, rules, weights=None):
    path.write_bytes(weights_file.encode(weights or random_weights(rules), rules))
    return path
