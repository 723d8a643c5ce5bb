"""Finds puzzles, in self-play or in given games.

Self-play is quick and now and then random, so that its games hold mistakes to punish. It asks for the highest
`Standard` that the game yields: after a run of games without a puzzle it settles for the next one down.
"""

import os
from collections.abc import Callable, Hashable, Iterable, Iterator
from contextlib import suppress
from itertools import islice
from random import Random
from threading import Event

from trellis.base.errors import PositionError
from trellis.base.fields import Field
from trellis.rules.contract import Rules, board_of, is_for_points
from trellis.rules.narration import still_deciding
from trellis.rules.position import Position, origin_of, owner, play_move, unwrap
from trellis.rules.sources import open_game
from trellis.rules.wording import status
from trellis.search.engine import Engine
from trellis.study.composing import Composer, Standard
from trellis.study.habits import sides_played
from trellis.study.judging import Judge, distance, steps_between
from trellis.study.puzzle import Puzzle
from trellis.study.tactics import Stopped

MOST = 10_000
_PLAYING_NODES, _PLAYING_NODES_IN_PYTHON = 300, 30
_SLIPS = 0.2  # The share of the steps of self-play that are random
_LONGEST_GAME = 500  # Steps
_PATIENCE = {Standard.OUTRIGHT: 12, Standard.ONLY: 40, Standard.QUICKEST: 12, Standard.BEST: 12}  # Games in a row
_MISSES = 4  # Going back from a game's end, so many decisions in a row without a win end the look for one.
_TRIES = 12  # The decisions of a game that are tried for a turn that is clearly best
_MOST_IMAGES = 1000

OnPuzzle = Callable[[Puzzle], None]


def puzzles(
    game: str | os.PathLike[str] | Position,
    count: int = 20,
    *,
    seed: int = 0,
    memory: int | None = None,
    stop: Event | None = None,
    progress: OnPuzzle | None = None,
) -> list[Puzzle]:
    """Puzzles from self-play that begins at a game's start, or at a position. A seed always gives the same ones.

    There are fewer if the game yields no more, or if `stop` is set. `progress` gets each as it is found.
    """
    start = open_game(game)
    if start.result:
        raise PositionError(f"self-play cannot begin here: {status(start)}")
    rng = Random(Field(seed, "seed").integer(-(2**63), 2**64 - 1))
    return _gather(_from_self_play(start, rng, memory, stop), count, progress)


def puzzles_from(
    games: Iterable[Position],
    count: int | None = None,
    *,
    player: str | None = None,
    memory: int | None = None,
    stop: Event | None = None,
    progress: OnPuzzle | None = None,
) -> list[Puzzle]:
    """The puzzles that came up in some games. `player` is a side, or a name in `info.players`."""
    return _gather(_from_games(games, player, memory, stop), MOST if count is None else count, progress)


def likeness(position: Position) -> frozenset[Hashable]:
    """A value that a position shares with its images under the game's symmetries."""
    rules, state = unwrap(position)
    images, unexplored = {board_of(rules, state)}, [state]
    while unexplored and len(images) < _MOST_IMAGES:  # A game may list only symmetries that generate the others.
        source = unexplored.pop()
        for symmetry in range(rules.core.symmetry_count):
            if (image := rules.core.reflected(source, symmetry)[0]) not in images:
                images.add(image)
                unexplored.append(image)
    return frozenset((rules, rules.identity(image)) for image in images)


def _gather(found: Iterator[Puzzle], count: int, progress: OnPuzzle | None) -> list[Puzzle]:
    kept: list[Puzzle] = []
    with suppress(Stopped):
        for puzzle in islice(found, Field(count, "count").integer(1, MOST)):
            kept.append(puzzle)
            if progress is not None:
                progress(puzzle)
    return kept


class _Seen:
    def __init__(self) -> None:
        self._images: set[Hashable] = set()

    def is_new(self, position: Position) -> bool:
        """True once for a position and all its images."""
        new = self._images.isdisjoint(images := likeness(position))
        self._images |= images
        return new


def _from_self_play(start: Position, rng: Random, memory: int | None, stop: Event | None) -> Iterator[Puzzle]:
    judge, seen = Judge(start, memory=memory, stop=stop), _Seen()
    composer, player = Composer(judge, memory), Engine("auto:table=0", memory=min(memory or 16, 16))
    reserve: dict[Standard, list[Puzzle]] = {standard: [] for standard in Standard}
    for standard in Standard if _can_prove(judge.rules) else [Standard.BEST]:
        if standard in (Standard.ONLY, Standard.QUICKEST) and not (
            reserve[Standard.ONLY] or reserve[Standard.QUICKEST]
        ):
            continue
        yield from reserve[standard]
        barren, found = 0, len(reserve[standard])
        while barren < _PATIENCE[standard] * (1 + min(found, 10)):
            end = _self_play(judge, player, start, rng)
            best: tuple[Standard, Puzzle] | None
            if standard == Standard.BEST:
                tried = filter(seen.is_new, _some_choices(start, end, rng))
                best = next(((standard, each) for each in map(composer.clearly_best, tried) if each), None)
            else:
                proven = list(_late_wins(composer, _decisions(start, end), seen))
                best = min(rng.sample(proven, len(proven)), key=lambda pair: pair[0], default=None)
            barren += 1
            if best and best[0] > standard:
                reserve[best[0]].append(best[1])
            elif best:
                barren, found = 0, found + 1
                yield best[1]


def _from_games(
    games: Iterable[Position], player: str | None, memory: int | None, stop: Event | None
) -> Iterator[Puzzle]:
    seen, composers = _Seen(), dict[Rules, Composer]()
    for game in games:
        rules, origin, sides = unwrap(game)[0], origin_of(game), sides_played(game, player)
        if rules not in composers:
            composers = {rules: Composer(Judge(origin, memory=memory, stop=stop), memory)}
        composer, latest = composers[rules], None
        for position in _decisions(origin, game, midway=not _can_prove(rules)):
            if owner(position) not in sides or (latest and _continues(latest, position)) or not seen.is_new(position):
                continue
            if not _can_prove(rules):
                puzzle = composer.clearly_best(position)
            else:
                proven = (steps := composer.win_length(position)) and composer.proven(position, steps)
                puzzle = proven[1] if proven and proven[0] <= Standard.ONLY else None
            if puzzle:
                yield (latest := puzzle)


def _can_prove(rules: Rules) -> bool:
    return not rules.has_chance and not is_for_points(rules)


def _continues(puzzle: Puzzle, position: Position) -> bool:
    """Whether a position lies on a puzzle's line, whose solution would give it away."""
    steps = steps_between(puzzle.position, position)
    return puzzle.line[: len(steps)] == steps


def _late_wins(composer: Composer, decisions: list[Position], seen: _Seen) -> Iterator[tuple[Standard, Puzzle]]:
    misses = 0
    for position in reversed(decisions):
        steps = composer.win_length(position)
        misses = 0 if steps else misses + 1
        if misses == _MISSES + len(position.players) - 2:
            return
        if steps and seen.is_new(position) and (found := composer.proven(position, steps)):
            yield found


def _self_play(judge: Judge, engine: Engine, start: Position, rng: Random) -> Position:
    rules, here = judge.rules, start
    engine.reset(rng.getrandbits(63))
    while not here.result and distance(start, here) < _LONGEST_GAME:
        judge.check()
        state = unwrap(here)[1]
        if (odds := rules.core.odds_of(state)) or rng.random() < _SLIPS:
            move = rng.choices(rules.core.moves_of(state), odds or None)[0]
        else:
            nodes = _PLAYING_NODES if rules.parallel else _PLAYING_NODES_IN_PYTHON
            move = engine.search(rules, state, nodes=nodes, stop=judge.stop).lines[0].moves[0]
        here = play_move(here, move)
    return here


def _some_choices(start: Position, end: Position, rng: Random) -> list[Position]:
    """Whole decisions first. A long one seldom has one best form, but its last steps may."""
    whole = _decisions(start, end)
    parts = [position for position in _decisions(start, end, midway=True) if position not in whole]
    return [position for some in (whole, parts) for position in rng.sample(some, min(_TRIES, len(some)))]


def _decisions(start: Position, end: Position, *, midway: bool = False) -> list[Position]:
    """The positions on the way from one to another in which a player begins to decide or, if `midway`, goes on."""
    rules, path = unwrap(start)[0], [start]
    for step in steps_between(start, end):
        path.append(path[-1].play(step))
    return [
        position
        for earlier, position in zip([None, *path], path, strict=False)
        if position.to_move not in (None, "chance")
        and (midway or not (earlier and still_deciding(rules, unwrap(earlier)[1], unwrap(position)[1])))
    ]
