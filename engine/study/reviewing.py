"""Goes through a game's record and tells errors from luck.

A *decision* is a player's steps up to the next chance step or the end of the turn. Its loss is the value after the best
steps minus the value after those played. Both positions get a search of their own, so that the estimates have the same
depth and the same side to move, and an order of steps that leads to the same board loses nothing.

A search may prove a position that the search of the one before it left open. What follows from that is carried back: a
player who has a step to a won position has won, and one whose every step leads to a lost position has lost. And where
the best steps prove to lose too, the others are tried, since bad advice must not excuse a blunder.

The luck of a chance step is the value of its outcome minus the mean over all outcomes, as in GNU Backgammon.
"""

import os
from collections.abc import Callable, Sequence
from contextlib import suppress
from threading import Event
from typing import Any, NamedTuple

from trellis.rules.position import Position, origin_of, unwrap
from trellis.rules.record import turns
from trellis.search.analysis import Analysis
from trellis.search.engine import Engine
from trellis.study.solved import table_for

FORMAT = 1
SECONDS = 0.25  # For each search, if no limit is given
MARKS = {"blunder": 0.08, "mistake": 0.04, "inaccuracy": 0.02}  # The least loss that earns each
_NEGLIGIBLE = 1e-6  # The precision of an exact table
_SECOND_THOUGHTS = 10  # Looking for steps that do not lose may take the nodes of so many searches.


class Turn(NamedTuple):
    """One turn with the chance steps in it. Values are expected scores of `player`."""

    number: int
    player: str
    start: int  # How many steps of the record come before it
    steps: tuple[str, ...]
    before: float
    after: float
    loss: float
    luck: float
    mark: str | None
    better: tuple[str, ...]  # The turn as it should have begun; empty if nothing was lost
    agrees_for: int  # How many steps at the start of `better` come before the costliest decision
    exact: bool  # All its figures are.
    after_exact: bool  # `after` is, as when a blunder ends in a proof.

    def to_dict(self) -> dict[str, Any]:
        return self._asdict() | {"steps": list(self.steps), "better": list(self.better)}


class Total(NamedTuple):
    """One player's game: `start + luck - errors + the other's errors + unexplained = end`."""

    start: float
    end: float
    errors: float
    luck: float  # From the rolls and draws of both sides, so one player's is minus the other's
    unexplained: float  # Where the search changed its mind; 0 if all values are exact
    marks: dict[str, int]


class Review(NamedTuple):
    """A record's turns, as far as they have been reviewed."""

    position: Position  # At the end of the record
    start: float  # The first player's expected score before the first step
    turns: tuple[Turn, ...]

    @property
    def fraction(self) -> float:
        """How much of the record is covered; below 1 while the review runs, or if it was stopped."""
        steps = len(self.position.history)
        return sum(len(turn.steps) for turn in self.turns) / steps if steps else 1.0

    @property
    def exact(self) -> bool:
        return bool(self.turns) and all(turn.exact for turn in self.turns)

    @property
    def values(self) -> list[float]:
        """The first player's expected score at the start and after each turn."""
        first = self.position.players[0]
        return [self.start, *(turn.after if turn.player == first else 1 - turn.after for turn in self.turns)]

    def total(self, player: str) -> Total:
        own = [turn for turn in self.turns if turn.player == player]
        other = [turn for turn in self.turns if turn.player != player]
        start, end = self.start, self.values[-1]
        if player != self.position.players[0]:
            start, end = 1 - start, 1 - end
        errors = sum((turn.loss for turn in own), 0.0)
        luck = sum((turn.luck for turn in own), 0.0) - sum(turn.luck for turn in other)
        unexplained = end - (start + luck - errors + sum(turn.loss for turn in other))
        marks = {mark: sum(turn.mark == mark for turn in own) for mark in reversed(MARKS)}
        return Total(start, end, errors, luck, unexplained, marks)

    def to_dict(self) -> dict[str, Any]:
        return {
            "format": FORMAT,
            "game": self.position.game,
            "result": self.position.result,
            "complete": self.fraction == 1,
            "exact": self.exact,
            "values": self.values,
            "turns": [turn.to_dict() for turn in self.turns],
            "players": {player: self.total(player)._asdict() for player in self.position.players},
        }


def review(
    position: Position,
    *,
    engine: str = "auto",
    time: float | None = None,
    nodes: int | None = None,
    depth: int | None = None,
    threads: int | None = None,
    memory: int | None = None,
    seed: int = 0,
    weights: str | os.PathLike[str] | None = None,
    stop: Event | None = None,
    progress: Callable[[Review], None] | None = None,
) -> Review:
    """Review the steps that led to a position. The limits are for each search, and a turn takes a few.

    `progress` gets the review so far after each turn. Setting `stop` returns the turns that were finished.
    """
    unwrap(position)
    searcher = Engine(engine, threads=threads, memory=memory, seed=seed, weights=weights)
    if time is None and nodes is None and depth is None and not searcher.limited:
        time = SECONDS
    here = origin_of(position)
    if engine == "auto":
        table_for(here, memory=memory, stop=stop)  # Once it is built, the engine answers from it.
    origin, first = here, position.players[0]

    def search(at: Position) -> Analysis:
        found = searcher.analyze(at, time=time, nodes=nodes, depth=depth, top=1, stop=stop)
        if at is not origin and stop is not None and stop.is_set():
            raise _Stopped
        return found

    judge = _Judge(search)
    so_far = Review(position, judge.value(origin, first), ())
    starts: list[Position] = []
    with suppress(_Stopped):
        for number, (player, steps) in enumerate(turns(*unwrap(here), position.history), start=1):
            if stop is not None and stop.is_set():
                break
            starts.append(here)
            turn, here = judge.turn(number, player, here, steps)
            judged = judge.revised([*so_far.turns, turn], starts)
            so_far = Review(position, judge.value(origin, first), judged)
            if progress is not None:
                progress(so_far)
    return so_far


class _Stopped(Exception):
    """Spares the rest of a turn's searches."""


class _Judge:
    """Searches each position once."""

    def __init__(self, search: Callable[[Position], Analysis]) -> None:
        self._search = search
        self._known: dict[Position, Analysis] = {}

    def analysis(self, position: Position) -> Analysis:
        if position not in self._known:
            self._known[position] = self._search(position)
        return self._known[position]

    def value(self, position: Position, player: str) -> float:
        found = self.analysis(position)
        return found.value if found.player == player else 1 - found.value

    def revised(self, judged: list[Turn], starts: Sequence[Position]) -> tuple[Turn, ...]:
        """The turns, with those judged again whose end the turns after them have proven."""
        for index in reversed(range(len(judged) - 1)):
            turn = judged[index]
            if turn.after_exact == self.analysis(starts[index + 1]).exact:
                break
            judged[index], _ = self.turn(turn.number, turn.player, starts[index], turn.steps)
        return tuple(judged)

    def turn(self, number: int, player: str, start: Position, steps: Sequence[str]) -> tuple[Turn, Position]:
        """A reviewed turn, and the position after it."""
        here, done = start, 0
        loss = luck = worst = 0.0
        better: tuple[str, ...] = ()
        agrees_for, exact = 0, True
        while done < len(steps):
            after = here.play(steps[done])
            if here.chances():
                luck += self._luck(here, steps[done], player)
            else:
                while after.to_move == player and (played := _distance(start, after)) < len(steps):
                    after = after.play(steps[played])
                lost, best = self._loss(here, after, player)
                loss += lost
                if lost > max(worst, _NEGLIGIBLE):
                    worst, better, agrees_for = lost, (*steps[:done], *best), done
            exact &= self.analysis(here).exact and self.analysis(after).exact
            here, done = after, _distance(start, after)
        mark = next((mark for mark, least in MARKS.items() if loss >= least), None)
        return Turn(
            number, player, len(start.history), tuple(steps), self.value(start, player), self.value(here, player),
            loss, luck, mark, better, agrees_for, exact, after_exact=self.analysis(here).exact,
        ), here  # fmt: skip

    def _luck(self, position: Position, outcome: str, player: str) -> float:
        found = self.analysis(position)
        values = {row.move: row.value for row in found.moves}
        gain = values[outcome] - sum(odds * values[token] for token, odds in position.chances().items())
        return gain if found.player == player else -gain

    def _loss(self, before: Position, played: Position, player: str) -> tuple[float, tuple[str, ...]]:
        """What a decision lost, and the best steps in its place."""
        best = self._best_end(before, before, played)
        if not self.analysis(before).exact and all(self._is_proven(end, player, 0) for end in (played, best)):
            best = self._escape(before, played) or best
        for end in (played, best):
            if not self.analysis(before).exact and self._is_proven(end, player, 1):
                self._note_proof(before, 1.0, end)
                best = end
        possible = self.value(before if self.analysis(before).exact else best, player)
        lost = 0.0 if best == played else max(possible - self.value(played, player), 0.0)
        return lost, best.history[len(before.history) :]

    def _best_end(self, before: Position, best: Position, played: Position) -> Position:
        """Where the engine ends a decision that began at `before` and has come as far as `best`."""
        player = before.to_move
        while best.to_move == player:
            if played.to_move == player and _distance(before, best) >= _distance(before, played):
                break  # The record ends within the turn.
            steps = self.analysis(best).turn
            for step in steps[:1] if played.to_move == player else steps:
                best = best.play(step)
        return best

    def _escape(self, before: Position, played: Position) -> Position | None:
        """The end of a decision that is not proven to lose. If every first step is, the position counts as lost."""
        rules, state = unwrap(before)
        found, priors = self.analysis(before), rules.core.candidates_of(state)
        nodes, all_lose = _SECOND_THOUGHTS * found.nodes, True
        for move in sorted(priors, key=priors.__getitem__, reverse=True):
            child = before.play(rules.token(state, move))
            end = self._best_end(before, child, played)
            if not self._is_proven(end, found.player, 0):
                return end
            all_lose &= self._is_proven(child, found.player, 0)
            if self.analysis(child).ends_in != 1:  # A win in one takes no search.
                nodes -= sum(self.analysis(searched).nodes for searched in {child, end})
            if nodes < 0:
                return None
        if all_lose:
            self._note_proof(before, 0.0, played)
        return None

    def _is_proven(self, position: Position, player: str, value: float) -> bool:
        return self.analysis(position).exact and self.value(position, player) == value

    def _note_proof(self, position: Position, value: float, end: Position) -> None:
        """Keep the value that later positions have proven for the player to move, and the steps that attain it."""
        steps = end.history[len(position.history) :]
        self._known[position] = self.analysis(position)._replace(value=value, exact=True, turn=steps)


def _distance(earlier: Position, later: Position) -> int:
    return len(later.history) - len(earlier.history)
