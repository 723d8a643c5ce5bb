"""The searches behind reviews, reasons and puzzles. Each starts afresh, so a position's value rests on nothing else.

A *decision* is a player's steps up to the next chance step or the end of the turn. Its loss is the value after the best
steps minus the value after those played. Both positions get a search of their own, so that the estimates have the same
depth and the same side to move, and an order of steps that leads to the same board loses nothing.

A search may prove a position that the search of the one before it left open. What follows from that is carried back: a
player who has a step to a won position has won, and one whose every step leads to a lost position has lost. And where
the best steps prove to lose too, the others are tried, since bad advice must not excuse a blunder.
"""

import math
import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from threading import Event
from typing import Any, NamedTuple

from trellis.base.errors import counted
from trellis.base.fields import Field
from trellis.base.spec import LIMITS
from trellis.rules.contract import Rules, is_for_points
from trellis.rules.narration import still_deciding
from trellis.rules.position import Position, owner, play_move, unwrap
from trellis.rules.traits import OPEN_GAMES, is_duel, require
from trellis.search.analysis import Analysis
from trellis.search.engine import Engine
from trellis.search.settings import read_limit, read_spec
from trellis.study.solved import is_small, table_for
from trellis.study.tactics import Stopped, Tactics, Undecided

EFFORTS = {"quick": 0.2, "normal": 1.0, "deep": 8.0}  # Of the nodes below
MARKS = {"blunder": 0.08, "mistake": 0.04, "inaccuracy": 0.02}  # The least loss that earns each
DEEPER = 4  # A search one level deeper gets so many times the nodes or the time.
_NODES = {"alphabeta": 50_000, "mcts": 5_000}
_PROOF_NODES, _FEWEST_PROOF_NODES = 20_000, 200  # For each question about a forced win
_SLOWER_IN_PYTHON = 20
_SMALL_GAME = "alphabeta:proof=0.5,nodes=200000"
_SECOND_THOUGHTS = 10  # Looking for steps that do not lose may take the nodes of so many searches.
_LONGEST_TURN = 64
_LONGEST_WIN = 13  # Steps. A longer win is known only if the engine's own search proves it.


class Effort(NamedTuple):
    """The limits of each search, before any is made deeper."""

    engine: str  # mcts, alphabeta or table
    nodes: int | None = None
    depth: int | None = None
    time: float | None = None
    threads: int = 1
    seed: int = 0

    @property
    def repeatable(self) -> bool:
        """Whether every run gives the same figures."""
        return self.engine == "table" or (self.time is None and self.threads == 1)

    def to_dict(self) -> dict[str, Any]:
        return self._asdict() | {"time": None if self.time == math.inf else self.time, "repeatable": self.repeatable}

    @property
    def words(self) -> str:
        if self.engine == "table":
            return "Values come from the game's exact table."
        limits = [
            counted(self.nodes, "simulation" if self.engine == "mcts" else "node") if self.nodes else "",
            f"a depth of {self.depth}" if self.depth else "",
            f"{self.time:g} s" if self.time else "",
        ]
        runs = "Every run gives the same figures." if self.repeatable else "With a clock or threads, runs differ."
        return f"Each search by {self.engine} has {' or '.join(filter(None, limits))}. {runs}"


class Judge:
    """Searches each position of one game once for each `level`, or only once if that proves its value."""

    def __init__(
        self,
        position: Position,
        *,
        effort: str = "normal",
        engine: str = "auto",
        time: float | None = None,
        nodes: int | None = None,
        depth: int | None = None,
        threads: int | None = None,
        memory: int | None = None,
        seed: int = 0,
        weights: str | os.PathLike[str] | None = None,
        stop: Event | None = None,
    ) -> None:
        self.rules: Rules = unwrap(position)[0]
        self.stop, self.level = stop, 0
        require(self.rules, "a review", OPEN_GAMES)
        scale = EFFORTS[Field(effort, "effort").choice(EFFORTS, kind="effort")]
        scale /= 1 if self.rules.parallel else _SLOWER_IN_PYTHON
        given = {"time": time, "nodes": nodes, "depth": depth}
        limits = {name: read_limit(name, value) for name, value in given.items() if value is not None}
        # Once the table is built, the engine answers from it.
        solved = engine == "auto" and table_for(position, memory=memory, stop=stop)
        if engine == "auto" and not (solved or limits) and is_small(position, stop):
            engine = _SMALL_GAME
        elif engine == "auto" and not solved:
            engine = "auto:table=0"
        self._engine = Engine(engine, threads=threads, memory=memory, seed=seed, weights=weights)
        settings = read_spec(Field(engine, "engine"), threads=threads).settings
        kind = self._engine.kind_for(self.rules)
        limits = {name: settings[name] for name in LIMITS if name in settings} | limits
        limits = limits or {"nodes": max(1, int(_NODES[kind] * scale))}
        self.effort = Effort("table" if solved else kind, threads=settings.get("threads", 1), seed=seed, **limits)
        self.tactics = Tactics(self.rules, stop)
        self.proof_nodes = min(int(_PROOF_NODES * scale), _FEWEST_PROOF_NODES + 4 * (self.effort.nodes or _PROOF_NODES))
        self._known: dict[Position, tuple[int, Analysis]] = {}

    @contextmanager
    def at_level(self, level: int) -> Iterator[None]:
        before, self.level = self.level, level
        try:
            yield
        finally:
            self.level = before

    def forget(self) -> None:
        self._known.clear()

    def check(self) -> None:
        if self.stop is not None and self.stop.is_set():
            raise Stopped

    # ---- Values

    def search(self, position: Position, top: int = 1) -> Analysis:
        """A new search. After a stop it is only a guess."""
        effort, factor = self.effort, DEEPER**self.level
        limits: dict[str, Any] = {
            "nodes": effort.nodes and min(effort.nodes * factor, int(LIMITS["nodes"].high)),
            "depth": effort.depth and min(effort.depth + self.level, int(LIMITS["depth"].high)),
            "time": effort.time and effort.time * factor,
        }
        self._engine.reset(effort.seed)
        return self._engine.analyze(position, top=top, stop=self.stop, hurry=effort.time is None, **limits)

    def analysis(self, position: Position, *, even_if_stopped: bool = False) -> Analysis:
        level, found = self._known.get(position, (-1, None))
        if found is None or (level < self.level and not found.exact):
            found = self.search(position)
            if not even_if_stopped:
                self.check()
            self._known[position] = self.level, found
        return found

    def values(self, position: Position) -> dict[str, float]:
        return self.analysis(position).values

    def value(self, position: Position, player: str) -> float:
        return self.values(position)[player]

    def unit(self, position: Position, player: str) -> float:
        """What a loss is measured against: a whole win or, in a game for points, what the player could expect."""
        if is_for_points(self.rules):
            return max(abs(self.value(position, player)), 1.0)
        return 1 / next((len(team) for team in self.rules.teams.values() if player in team), 1)

    def is_proven(self, position: Position, player: str, value: float) -> bool:
        """Whether one of two players is sure to win (1) or to lose (0)."""
        return is_duel(self.rules) and self.analysis(position).exact and self.value(position, player) == value

    # ---- Lines

    def play(self, position: Position, steps: Iterable[str]) -> Position:
        for step in steps:
            self.check()
            position = position.play(step)
        return position

    def is_deciding(self, before: Position, reached: Position) -> bool:
        return distance(before, reached) == 0 or still_deciding(self.rules, unwrap(before)[1], unwrap(reached)[1])

    def decision_end(self, before: Position, later: Position) -> Position:
        """How far the decision that begins in one position goes on the way to another."""
        here = before
        for step in steps_between(before, later):
            if not self.is_deciding(before, here):
                break
            here = self.play(here, [step])
        return here

    def best_end(self, before: Position, reached: Position, most: int = _LONGEST_TURN) -> Position:
        """Where the engine ends a decision that began at `before`, or how far it has come after `most` steps."""
        while self.is_deciding(before, reached) and (left := most - distance(before, reached)) > 0:
            reached = self.play(reached, self.analysis(reached).turn[: left if len(before.players) > 1 else 1])
        return reached

    def best_turn(self, position: Position) -> Position:
        """Where the engine ends the turn under way. Chance does what is likeliest, and else what suits the player."""
        here, player = position, owner(position)
        while not here.result and owner(here) == player and distance(position, here) < _LONGEST_TURN:
            if odds := here.chances():
                likeliest = [token for token in odds if odds[token] == max(odds.values())]
                ranked = (row.move for row in self.analysis(here).moves) if likeliest[1:] else iter(likeliest)
                here = self.play(here, [next((token for token in ranked if token in likeliest), likeliest[0])])
            elif len(position.players) > 1 or here is position:
                here = self.best_end(here, here)
            else:
                break
        return here

    def forced_win(self, position: Position, player: str, longest: int = _LONGEST_WIN) -> Position | None:
        """The end of a player's shortest win against the longest defence, if a short proof finds one."""
        tactics, state, seat = self.tactics, unwrap(position)[1], position.players.index(player)
        with suppress(Undecided):
            tactics.allow(self.proof_nodes)
            if steps := tactics.shortest_win(state, seat, longest):
                tactics.allow(2 * self.proof_nodes, afresh=False)
                for move in tactics.line(state, seat, steps):
                    position = play_move(position, move)
                return position
        return None

    def look_for_wins(self, *positions: Position) -> None:
        """Beyond the first level, let short proofs replace estimates, so that figures agree with reasons."""
        for position in positions if self.level else ():
            ends = (self.forced_win(position, player) for player in position.players)
            if not self.analysis(position).exact and (end := next(filter(None, ends), None)):
                self._note_proof(position, end.returns or {}, end)

    # ---- Decisions

    def loss(self, before: Position, played: Position) -> tuple[float, Position]:
        """What a decision lost, and where the best one ends."""
        player = owner(before)
        most = (
            distance(before, played) if self.is_deciding(before, played) else _LONGEST_TURN
        )  # A record may end early.
        best = self.best_end(before, before, most)
        self.look_for_wins(*dict.fromkeys((played, best)))
        if not self.analysis(before).exact and all(self.is_proven(end, player, 0) for end in (played, best)):
            best = self._escape(before, played, most) or best
        for end in (played, best):
            if not self.analysis(before).exact and self.is_proven(end, player, 1):
                self._note_proof(before, self.values(end), end)
                best = end
        possible = self.value(before if self.analysis(before).exact else best, player)
        return 0.0 if best == played else max(possible - self.value(played, player), 0.0), best

    def _escape(self, before: Position, played: Position, most: int) -> Position | None:
        """The end of a decision that is not proven to lose. If every first step is, the position counts as lost."""
        rules, state = unwrap(before)
        found, priors = self.analysis(before), rules.core.candidates_of(state)
        nodes, all_lose = _SECOND_THOUGHTS * found.nodes, True
        for move in sorted(priors, key=priors.__getitem__, reverse=True):
            child = self.play(before, [rules.token(state, move)])
            end = self.best_end(before, child, most)
            if not self.is_proven(end, found.player, 0):
                return end
            all_lose &= self.is_proven(child, found.player, 0)
            if self.analysis(child).ends_in != 1:  # A win in one takes no search.
                nodes -= sum(self.analysis(searched).nodes for searched in {child, end})
            if nodes < 0:
                return None
        if all_lose:
            self._note_proof(before, self.values(played), played)
        return None

    def _note_proof(self, position: Position, values: dict[str, float], end: Position) -> None:
        """Keep the values that a later position has proven, and the steps towards it."""
        turn = () if position.chances() else steps_between(position, self.decision_end(position, end))
        self._known[position] = (
            self.level,
            self.analysis(position)._replace(
                value=values[owner(position)], by_player=tuple(values.items()), exact=True, turn=turn
            ),
        )


def mark_for(loss: float) -> str | None:
    """The mark for a loss, given as a share of `Judge.unit`."""
    return next((mark for mark, least in MARKS.items() if loss >= least), None)


def distance(earlier: Position, later: Position) -> int:
    return len(later.history) - len(earlier.history)


def steps_between(earlier: Position, later: Position) -> tuple[str, ...]:
    return later.history[len(earlier.history) :]
