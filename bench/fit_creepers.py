"""Fits the weights of Creepers' hand-written evaluation to self-play, and prints the table for weights.py.

    python bench/fit_creepers.py GAMES SEED

A position's target is its lambda-return: the search values of the rest of its game, and the result, with weights that
fall off. Some moves are random, so that the fit also sees positions that a search only looks at.
"""

import random
import sys

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit

import trellis
from trellis.games.creepers.weights import WEIGHTS
from trellis.rules.contract import CHANCE
from trellis.rules.position import unwrap
from trellis.search.engine import Engine

PLAYER = "mcts:nodes=100,proof=0,memory=4,weights=none"
EXPLORING, LAMBDA = 0.1, 0.88
SHRINKING = 1.5  # The penalty for leaving the present weights
STIFFNESS = np.array([2, 3, 3, 3, 3])  # The root of that for a step from each pace to the next

RULES, START = unwrap(trellis.load({"game": "creepers"}))
PRESENT = np.array(list(WEIGHTS.values()))


def design_row(state):
    """The evaluation's logit is the sum of this times the weights."""
    paces, measures, logit_per_point = RULES.core.measures_of(state)
    row = np.zeros_like(PRESENT)
    row[:, paces[0]] += measures[0]
    row[:, paces[1]] -= measures[1]
    return logit_per_point * row.ravel()


def self_play(engine, rng):
    """Each position of one game, with its target and the game's result."""
    core, state, steps = RULES.core, START, []
    while moves := core.moves_of(state):
        value, explores = None, False
        if core.turn_of(state) == CHANCE:
            move = rng.choices(moves, core.odds_of(state))[0]
        else:
            found, explores = engine.search(RULES, state), rng.random() < EXPLORING
            value, move = found.value, found.lines[0].moves[0]
            if explores:
                priors = core.candidates_of(state)
                move = rng.choices(list(priors), np.exp(0.7 * np.array(list(priors.values()))))[0]
        steps.append((state, value, explores))
        state = core.after(state, move)
    target = result = core.result_of(state)
    for state, value, explores in reversed(steps):
        if value is not None:
            target = value if explores else LAMBDA * target + (1 - LAMBDA) * value
        yield design_row(state), target, result


def fit(rows, targets):
    """Logistic regression, in which a point of score has one weight at every pace."""

    def loss(flat):
        weights = flat.reshape(PRESENT.shape).copy()
        weights[0] = weights[0].mean()
        logits = rows @ weights.ravel()
        moved, spread = weights - PRESENT, np.diff(weights, axis=1) * STIFFNESS
        slope = (rows.T @ (expit(logits) - targets)).reshape(PRESENT.shape) + 2 * SHRINKING * moved
        slope[:, 1:] += 2 * STIFFNESS * spread
        slope[:, :-1] -= 2 * STIFFNESS * spread
        slope[0] = slope[0].mean()
        error = np.sum(np.logaddexp(0, logits) - targets * logits)
        return error + SHRINKING * np.sum(moved**2) + np.sum(spread**2), slope.ravel()

    return minimize(loss, PRESENT.ravel(), jac=True, method="L-BFGS-B", options={"maxiter": 300}).x


def main(games, seed):
    engine, rng = Engine(PLAYER, seed=seed), random.Random(seed)
    samples = [sample for _ in range(games) for sample in self_play(engine, rng)]
    rows, targets, results = map(np.array, zip(*samples, strict=True))
    fitted = fit(rows, targets)
    for name, weights in zip(WEIGHTS, fitted.reshape(PRESENT.shape), strict=True):
        print(f'    "{name}": ({", ".join(f"{weight:.2f}" for weight in weights)}),')
    for label, weights in (("present", PRESENT.ravel()), ("fitted", fitted)):
        logits = rows @ weights
        loss = np.mean(np.logaddexp(0, logits) - results * logits)
        print(f"{label}: log loss {loss:.4f} on the results of {len(rows)} positions", file=sys.stderr)
    chances = expit(rows @ PRESENT.ravel())
    for fifth in range(5):
        chosen = np.minimum(5 * chances, 4).astype(int) == fifth
        print(f"present: said {chances[chosen].mean():.2f}, scored {results[chosen].mean():.2f}", file=sys.stderr)


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
