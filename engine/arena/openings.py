"""Where the games of a pair begin: a book's position or the run's, and then a few random actions."""

import json
import random
from bisect import bisect
from hashlib import blake2b
from itertools import accumulate
from pathlib import Path
from typing import NamedTuple

from trellis.cext.game import Game
from trellis.errors import PositionError, printable
from trellis.games.rules import CHANCE, NOBODY
from trellis.position import Position, unwrap
from trellis.sources import entries

MAX_BOOK = 100_000
_TRIES = 10  # Before a random opening is made shorter
_MAX_CHANCE_STEPS = 1000


class Opening(NamedTuple):
    position: Position
    book_line: int | None = None


def read_book(path: Path, start: Position) -> tuple[list[Opening], str]:
    """The openings in a file, and a digest of them that does not depend on how the file was saved."""
    rules, _ = unwrap(start)
    book: list[Opening] = []
    digest = blake2b(digest_size=8)
    for entry in entries(path):
        position, place = entry.load(), printable(entry.place)
        if position.game != start.game:
            raise PositionError(f"{place}: a position of {position.game}, but the run's game is {start.game}")
        if unwrap(position)[0] != rules:
            raise PositionError(f"{place}: its options differ from the run's; give GAME as a file with those options")
        if position.result is not None:
            raise PositionError(f"{place}: the game is over, so it is no opening")
        if len(book) == MAX_BOOK:
            raise PositionError(f"{place}: more than the limit of {MAX_BOOK} openings")
        data = position.to_dict()
        digest.update(json.dumps([data.get("setup"), data["moves"]]).encode())
        book.append(Opening(position, entry.line))
    return book, f"{len(book)} openings, digest {digest.hexdigest()}"


def random_steps(start: Position, actions: int, rng: random.Random) -> list[int]:
    """That many uniformly random actions, with the chance steps before them; fewer, if so many tend to end the game."""
    rules, state = unwrap(start)
    while actions:
        for _ in range(_TRIES):
            if (moves := _wander(rules.core, state, actions, rng)) is not None:
                return moves
        actions = actions * 3 // 4
    return []


def _wander(core: Game, state: bytes, actions: int, rng: random.Random) -> list[int] | None:
    steps: list[int] = []
    most = actions + _MAX_CHANCE_STEPS
    while (turn := core.turn_of(state)) != NOBODY:
        if not actions or len(steps) == most:
            return steps
        if turn == CHANCE:
            steps.append(draw_outcome(core, state, rng))
        else:
            moves = core.moves_of(state)
            steps.append(moves[int(rng.random() * len(moves))])
            actions -= 1
        state = core.after(state, steps[-1])
    return None


def draw_outcome(core: Game, state: bytes, rng: random.Random) -> int:
    """Takes exactly one number from the stream, so that the nth chance step of two games gets the same one."""
    thresholds = list(accumulate(core.odds_of(state)))[:-1]
    return core.moves_of(state)[bisect(thresholds, rng.random())]
