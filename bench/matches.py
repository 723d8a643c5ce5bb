"""The openings of a measured match, and its result as a table shows it."""

import json
import random

import trellis
from trellis.arena.openings import random_steps
from trellis.rules.position import play_move

SEED = 2024  # Training draws its seeds from another stream, so these openings are not its own.
OPENING_ACTIONS = 4


def random_opening(position, rng):
    for move in random_steps(position, OPENING_ACTIONS, rng):
        position = play_move(position, move)
    return position


def write_book(start, path, count):
    """Different random openings, without those that a short search already finds decided."""
    rng, lines = random.Random(SEED), {}
    while len(lines) < count:
        position = random_opening(start, rng)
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
