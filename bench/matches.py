"""The openings of a measured match, and its result as a table shows it."""

import json
import random

import trellis
from trellis.arena.openings import random_steps
from trellis.rules.position import unwrap

SEED = 2024  # Training draws its seeds from another stream, so these openings are not its own.
OPENING_ACTIONS = 4


def write_book(start, path, count):
    """Different random openings, without those that a short search already finds decided."""
    (rules, _), rng, lines = unwrap(start), random.Random(SEED), {}
    while len(lines) < count:
        position = start
        for move in random_steps(start, OPENING_ACTIONS, rng):
            position = position.play(rules.token(unwrap(position)[1], move))
        if not trellis.analyze(position, engine="alphabeta", weights="none", nodes=20_000, top=1, memory=8).exact:
            lines[position] = json.dumps(position.to_dict()) + "\n"
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text("".join(lines.values()))
    return path


def result_cells(pairing):
    """The games, the score and the Elo, the last two with their 95% intervals."""
    low, high = (1 / (1 + 10 ** (-elo / 400)) for elo in (pairing.elo_low, pairing.elo_high))
    return (
        f"+{pairing.wins} ={pairing.draws} -{pairing.losses} "
        f"| {score_of(pairing):.1%} ({low:.1%} to {high:.1%}) "
        f"| {pairing.elo:+.0f} ({pairing.elo_low:+.0f} to {pairing.elo_high:+.0f})"
    )


def score_of(pairing):
    return (pairing.wins + pairing.draws / 2) / pairing.games
