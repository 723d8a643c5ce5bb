"""The engine as a study uses it: how long it thinks, and what it makes of a position or of a choice of moves."""

import math
import random
from collections.abc import Callable, Sequence
from typing import NamedTuple

from trellis.agents.abandonment import abandoned
from trellis.agents.agent import Agent, Limits, LiveGame
from trellis.agents.specs import read_spec
from trellis.arena.referee import play_game
from trellis.base.fields import Field
from trellis.rules.contract import Rules, returns_of
from trellis.rules.position import Position, unwrap
from trellis.rules.result import SearchResult, values_of
from trellis.search.engine import Engine
from trellis.study.sides import Sides

VARIED_STEPS = 4  # A game's first actions are drawn in proportion to their visits, so that games differ.
_TOP_MOVES, _RACED_MOVES = 8, 32
_HOPELESS = 8  # Logits of a prior


class Effort(NamedTuple):
    """A search and its limit for each step: nodes, or else seconds."""

    kind: str
    settings: tuple[str, ...]
    nodes: int | None
    time: float | None = None

    def times(self, thinking: float) -> "Effort":
        if self.nodes:
            return self._replace(nodes=max(int(self.nodes * thinking), 1))
        return self._replace(time=max((self.time or 0) * thinking, 1e-6))

    @property
    def spec(self) -> str:
        limit = f"nodes={self.nodes}" if self.nodes else f"time={self.time:g}"
        return f"{self.kind}:{','.join([*self.settings, limit])}"

    @property
    def weights(self) -> str | None:
        return read_spec(Field(self.spec, "engine")).weights


class Thinker(Agent):
    """Plays every side, as in the study's own games. Values are lists by side."""

    def __init__(self, start: Position, effort: Effort, max_steps: int) -> None:
        super().__init__(0)
        self.start, self.rules, self.sides = start, unwrap(start)[0], Sides(start)
        self.effort, self.max_steps = effort, max_steps
        self._engine = Engine(effort.spec, weights=effort.weights)
        self.random = random.Random()
        self._varied_steps = 0
        self._allowed: Callable[[bytes], list[int]] = self.rules.core.moves_of

    def new_game(self, rules: Rules, seed: int) -> None:
        self._engine.reset(seed)
        self.random.seed(seed)

    def search(self, state: bytes, thinking: float = 1, top: int = 1) -> SearchResult:
        effort = self.effort.times(thinking)
        return self._engine.search(
            self.rules, state, nodes=effort.nodes, time=effort.time, top=top, hurry=False, stop=abandoned.get()
        )

    def values(self, state: bytes, thinking: float = 1) -> list[float]:
        returns = returns_of(self.rules, state)
        return self.sides.returns(values_of(self.search(state, thinking)) if returns is None else returns)

    def race(self, state: bytes, moves: Sequence[int], worth: Callable[[list[float]], float], thinking: float) -> int:
        """The move whose values are worth most, by sequential halving (Karnin et al. 2013) of the first so many."""
        children = {move: self.rules.core.after(state, move) for move in moves[:_RACED_MOVES]}
        left, rounds = list(children), math.ceil(math.log2(len(children)))
        while len(left) > 1:
            worths = {move: worth(self.values(children[move], thinking / rounds / len(left))) for move in left}
            left = sorted(left, key=worths.__getitem__, reverse=True)[: (len(left) + 1) // 2]
        return left[0]

    def by_promise(self, state: bytes, moves: Sequence[int]) -> list[int]:
        """In the order of the game's priors, at random where those are equal, and without those far below the best."""
        known = self.rules.core.candidates_of(state)
        priors = {move: known.get(move, -math.inf) for move in moves}
        least = max(priors.values(), default=0) - _HOPELESS
        hopeful = [move for move in moves if priors[move] >= least]
        return sorted(hopeful, key=lambda move: (-priors[move], self.random.random()))

    def pick(self, game: LiveGame, limits: Limits) -> int:
        state, allowed = game.state, self._allowed(game.state)
        self._varied_steps -= 1
        if len(allowed) == 1:
            return allowed[0]
        needs_others = self._varied_steps >= 0 or len(allowed) < len(self.rules.core.moves_of(state))
        found = self.search(state, top=_TOP_MOVES if needs_others and self.effort.kind == "mcts" else 1)
        visits = {line.moves[0]: line.visits for line in found.lines if line.moves[0] in allowed}
        if found.lines[0].moves[0] not in visits:  # The search went into a barred move, and says little of the rest.
            side, others = self.sides.owner(state), [move for move in allowed if move not in visits]
            return self.race(state, [*visits, *self.by_promise(state, others)], lambda values: values[side], 1)
        if self._varied_steps >= 0 and not found.exact and any(visits.values()):
            return self.random.choices(list(visits), list(visits.values()))[0]
        return next(iter(visits))

    def replayed(self, tokens: Sequence[str]) -> LiveGame:
        game = LiveGame(self.start)
        for token in tokens:
            game.play(self.rules.legal(game.state)[token])
        return game

    def play_on(
        self, game: LiveGame, varied_steps: int, allowed: Callable[[bytes], list[int]] | None = None
    ) -> list[float]:
        """Finish a game with only the `allowed` moves of each position, and return each side's score."""
        self._varied_steps, self._allowed = varied_steps, allowed or self.rules.core.moves_of
        players, dice = len(self.rules.players), random.Random(self.random.getrandbits(63))
        seeds = [self.random.getrandbits(63)] * players
        return self.sides.scores(play_game(game, [self] * players, seeds, lambda: dice, self.max_steps).returns)
